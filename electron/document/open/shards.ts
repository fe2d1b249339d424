// Models that are cut into several files, any of which stands for the whole.
import type { Format, ModelInput } from '../../formats/format';
import { unlessRefused } from '../../io/input-error';

export interface Whole {
  /** The file by which the model is read, whichever of its parts was picked. */
  readonly lead: string;
  /** With those that are missing. */
  readonly parts: readonly string[];
}

/** Names are as in the file's folder. A file that is a model by itself is its only part. */
export function wholeOf(format: Format, input: ModelInput): Whole {
  const { name: own, folder } = input;
  // Reading the model will name any fault.
  const parts = unlessRefused(() => format.partsOf?.(input)) ?? [own];
  const canLead = (name: string): boolean | undefined =>
    name === own || unlessRefused(() => format.matches({ name, file: folder.open(name), folder }));
  return { lead: parts.find(canLead) ?? own, parts };
}
