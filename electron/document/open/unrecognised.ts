import { explainUnread } from '../../formats/unread';
import type { ByteSource } from '../../io/byte-source';
import { endsBlank, explainImpostor } from '../../io/impostors';
import { InputError } from '../../io/input-error';
import { LimitError } from '../../io/limits';
import { OPENABLE } from './openable';

const BLANK_END = 'it ends in zeros, so the download may not have finished';

/** Says what a file that no format claims is, as far as its first bytes tell. */
export function explainUnrecognised(file: ByteSource): string {
  const labels = OPENABLE.map(({ label }) => label).join(', ');
  const unknown = `it is not a model in a format that Netloupe reads (${labels}), or its start is damaged`;
  const cause = explainImpostor(file) ?? explainUnread(file);
  return cause ?? (endsBlank(file) ? `${unknown}; ${BLANK_END}` : unknown);
}

/** Adds the likely reason to a reader's refusal, if the file has not been filled to its end. */
export function withBlankEnd(error: unknown, file: ByteSource): unknown {
  const isDamage = error instanceof InputError && !(error instanceof LimitError);
  if (!isDamage || error.message.includes('download') || !endsBlank(file)) return error;
  return new InputError(`${error.message}; ${BLANK_END}`);
}
