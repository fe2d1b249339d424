import { formatCount } from '../contract/wording';
import { InputError } from './input-error';

interface Limit {
  readonly most: number;
  readonly unit: string;
  /** What exceeds it, if that is not the file. */
  readonly subject?: string;
  readonly remedy?: string;
}

const remedy = 'unpack it first';
const OF_PICTURE = { subject: 'this view', remedy: 'leave more of it folded' };

/** What a file may ask of the program. docs/limits.md lists the same, and a test compares them. */
export const LIMITS = {
  operations: { most: 5_000_000, unit: 'operations' },
  subgraphDepth: { most: 100, unit: 'levels of subgraphs' },
  messageDepth: { most: 400, unit: 'levels of nested messages' },
  jsonDepth: { most: 1000, unit: 'levels of nested JSON' },
  fieldBytes: { most: 500_000_000, unit: 'bytes in one field that is not a weight' },
  nameBytes: { most: 2_000_000_000, unit: 'bytes in all names together' },
  textStructureBytes: { most: 2_000_000_000, unit: 'bytes of text that are not weights' },
  listItems: { most: 20_000_000, unit: 'items in one list of a GGUF header or a FlatBuffer' },
  // As in the format's own reader.
  safetensorsHeaderBytes: { most: 100_000_000, unit: 'bytes in a safetensors header' },
  wordLength: { most: 65_536, unit: 'characters in one number or unquoted name' },
  overlayColumns: { most: 1000, unit: 'columns of values in an overlay table' },
  unpackedBytes: { most: 2_000_000_000, unit: 'bytes unpacked from one compressed file', remedy },
  unpackedArchiveBytes: {
    most: 8_000_000_000,
    unit: 'bytes unpacked from one zip archive',
    remedy,
  },
  archiveEntries: { most: 200_000, unit: 'entries in one archive', remedy },
  archiveDepth: { most: 4, unit: 'levels of archives and compression', remedy },
  pictureBoxes: { most: 500_000, unit: 'boxes in one picture', ...OF_PICTURE },
  pictureEdges: { most: 1_000_000, unit: 'edges in one picture', ...OF_PICTURE },
  listedRows: {
    most: 2_000_000,
    unit: 'rows in one listing',
    subject: 'the result',
    remedy: 'narrow it down, or browse the model in the window',
  },
  comparedOperations: {
    most: 1_500_000,
    unit: 'operations for a comparison',
    subject: 'one model',
  },
  costedOperations: {
    most: 2_500_000,
    unit: 'operations for a cost estimate',
    subject: 'the model',
  },
  cutOperations: {
    most: 2_500_000,
    unit: 'operations for cutting a part out',
    subject: 'the model',
  },
} as const satisfies Record<string, Limit>;

export type LimitName = keyof typeof LIMITS;

/** Unlike damage, this is never reduced to a warning. */
export class LimitError extends InputError {
  constructor(name: LimitName) {
    const { most, unit, subject = 'it', remedy }: Limit = LIMITS[name];
    const error = `${subject} exceeds Netloupe's limit of ${formatCount(most)} ${unit}`;
    super(remedy ? `${error}; ${remedy}` : error);
  }
}

export function checkLimit(name: LimitName, amount: number): void {
  if (amount > LIMITS[name].most) throw new LimitError(name);
}
