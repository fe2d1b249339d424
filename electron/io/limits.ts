import { formatCount } from '../contract/wording';
import { InputError } from './input-error';

interface Limit {
  readonly max: number;
  readonly unit: string;
  /** The thing that exceeds the limit, if that is not the file. */
  readonly subject?: string;
  readonly remedy?: string;
}

const remedy = 'unpack it first';
const OF_PICTURE = { subject: 'this view', remedy: 'leave more of it folded' };

/** The limits on an input. docs/limits.md lists the same, and a test compares them. */
export const LIMITS = {
  operations: { max: 5_000_000, unit: 'operations' },
  subgraphDepth: { max: 100, unit: 'levels of subgraphs' },
  messageDepth: { max: 400, unit: 'levels of nested messages' },
  jsonDepth: { max: 1000, unit: 'levels of nested JSON' },
  fieldBytes: { max: 500_000_000, unit: 'bytes in one field that is not a weight' },
  nameBytes: { max: 2_000_000_000, unit: 'bytes in all names together' },
  textStructureBytes: { max: 2_000_000_000, unit: 'bytes of text that are not weights' },
  listItems: { max: 20_000_000, unit: 'items in one list of a GGUF header or a FlatBuffer' },
  // The format's own reader has this limit too.
  safetensorsHeaderBytes: { max: 100_000_000, unit: 'bytes in a safetensors header' },
  hdf5Objects: { max: 1_000_000, unit: 'groups and datasets in an HDF5 file' },
  hdf5Depth: { max: 400, unit: 'levels of groups in an HDF5 file' },
  pickleOpcodes: { max: 20_000_000, unit: 'opcodes in one pickle' },
  pickleDepth: { max: 200, unit: 'levels of objects around a tensor in a pickle' },
  picklePaths: { max: 2_000_000, unit: 'values that one pickle expands to' },
  pickleText: {
    max: 200_000_000,
    unit: 'characters of names and entries that one pickle expands to',
  },
  wordLength: { max: 65_536, unit: 'characters in one number or unquoted name' },
  overlayColumns: { max: 1000, unit: 'columns of values in an overlay table' },
  unpackedBytes: { max: 2_000_000_000, unit: 'bytes unpacked from one compressed file', remedy },
  unpackedArchiveBytes: {
    max: 8_000_000_000,
    unit: 'bytes unpacked from one zip archive',
    remedy,
  },
  archiveEntries: { max: 200_000, unit: 'entries in one archive', remedy },
  archiveDepth: { max: 4, unit: 'levels of archives and compression', remedy },
  pictureBoxes: { max: 500_000, unit: 'boxes in one picture', ...OF_PICTURE },
  pictureEdges: { max: 1_000_000, unit: 'edges in one picture', ...OF_PICTURE },
  listedRows: {
    max: 2_000_000,
    unit: 'rows in one listing',
    subject: 'the result',
    remedy: 'narrow it down, or browse the model in the window',
  },
  comparedOperations: {
    max: 1_500_000,
    unit: 'operations for a comparison',
    subject: 'one model',
  },
  costedOperations: {
    max: 2_500_000,
    unit: 'operations for a cost estimate',
    subject: 'the model',
  },
  editedOperations: { max: 1_000_000, unit: 'operations for editing', subject: 'the model' },
  cutOperations: {
    max: 2_500_000,
    unit: 'operations for cutting a part out',
    subject: 'the model',
  },
  runInputElements: {
    max: 250_000_000,
    unit: 'elements in one input of a run',
    subject: 'an input',
    remedy: 'set smaller sizes',
  },
  runIterations: {
    max: 100_000,
    unit: 'iterations of a loop without a trip count',
    subject: 'the loop',
  },
  runScanBytes: { max: 2_000_000_000, unit: 'bytes of scan outputs of one loop' },
} as const satisfies Record<string, Limit>;

export type LimitName = keyof typeof LIMITS;

/** Unlike damage, an exceeded limit is never reduced to a warning. */
export class LimitError extends InputError {
  constructor(name: LimitName) {
    const { max, unit, subject = 'it', remedy }: Limit = LIMITS[name];
    const error = `${subject} exceeds Netloupe's limit of ${formatCount(max)} ${unit}`;
    super(remedy ? `${error}; ${remedy}` : error);
  }
}

export function checkLimit(name: LimitName, amount: number): void {
  if (amount > LIMITS[name].max) throw new LimitError(name);
}
