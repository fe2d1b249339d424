import { explainUnread } from '../formats/unread';
import type { ByteSource } from '../io/byte-source';
import { explainImpostor } from '../io/impostors';
import { OPENABLE } from './openable';

/** Says what a file that no format claims is, as far as its first bytes tell. */
export function explainUnrecognised(file: ByteSource): string {
  const labels = OPENABLE.map(({ label }) => label).join(', ');
  const unknown = `it is not a model in a format that Netloupe reads (${labels}), or its start is damaged`;
  return explainImpostor(file) ?? explainUnread(file) ?? unknown;
}
