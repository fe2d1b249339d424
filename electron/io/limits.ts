import { formatCount } from '../contract/wording';
import { InputError } from './input-error';

/** What a file may ask of the program. Each is far above real use. */
export const LIMITS = {
  operations: { most: 5_000_000, unit: 'operations' },
  subgraphDepth: { most: 100, unit: 'levels of subgraphs' },
  messageDepth: { most: 400, unit: 'levels of nested messages' },
  fieldBytes: { most: 500_000_000, unit: 'bytes in one field that is not a weight' },
  unpackedBytes: { most: 2_000_000_000, unit: 'bytes in one compressed file of an archive' },
  textStructureBytes: { most: 2_000_000_000, unit: 'bytes of text that are not weights' },
  listItems: { most: 20_000_000, unit: 'items in one list of a header' },
  wordLength: { most: 65_536, unit: 'characters in one number or unquoted name' },
} as const;

/** Unlike damage, this is never reduced to a warning. */
export class LimitError extends InputError {}

export function checkLimit(name: keyof typeof LIMITS, amount: number): void {
  const { most, unit } = LIMITS[name];
  if (amount > most) {
    throw new LimitError(`it exceeds Netloupe's limit of ${formatCount(most)} ${unit}`);
  }
}
