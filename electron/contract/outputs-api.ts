import type { HighlightQuery } from './document-api';
import type { ElementRef } from './element';
import type { Job } from './job';
import type { Entry, TypedName } from './lists';
import type { ConversionChoices, CutRequest, PictureRequest } from './saving';
import { counted, formatBytes } from './wording';

export const BURN_SPELLINGS = ['0.14', 'current'] as const;

export type BurnSpelling = (typeof BURN_SPELLINGS)[number];

/** The measure that tells which operations convert. */
export const CONVERTIBLE_MEASURE = 'convertible';

/** Values of the model that an anonymous part cannot run without. */
export interface Kept {
  /** The operator, and its attribute or operand: `Reshape shape`. */
  readonly use: string;
  /** Each different one, as text. */
  readonly values: readonly string[];
}

export function summariseKept(kept: readonly Kept[]): string {
  const structure = 'Kept: standard operators, wiring, types and shapes';
  return kept.length > 0 ? `${structure}, and these values` : structure;
}

/** A summary of the subgraph that would be extracted. */
export interface CutPreview {
  readonly operations: number;
  readonly weights: number;
  readonly weightBytes: number;
  readonly inputs: readonly TypedName[];
  readonly outputs: readonly TypedName[];
  /** The original values that an anonymous subgraph keeps. */
  readonly kept?: readonly Kept[];
}

export function summariseCut({ operations, weights, weightBytes }: CutPreview): string {
  const size =
    weights > 0 ? `${counted(weights, 'weight')} of ${formatBytes(weightBytes)}` : 'no weights';
  return `${counted(operations, 'operation')}, and ${size}`;
}

/** Operations of one operator that cannot be converted, for one reason. */
export interface UnsupportedOperator {
  readonly operator: string;
  readonly reason: string;
  readonly count: number;
  readonly first: Entry;
}

export interface ConversionReport extends ConversionChoices {
  readonly opsets: readonly number[];
  /** Empty if the model converts. */
  readonly unsupported: readonly UnsupportedOperator[];
  /** Any other reason why it cannot be written, such as missing weights. */
  readonly error?: string;
}

export interface PicturePreview {
  /** The size that the file would have, in pixels. */
  readonly width: number;
  readonly height: number;
  /** A small image of it, unless that would take too long. */
  readonly png?: Uint8Array;
}

/** The names that a header gives for one model. */
export interface ModelNames {
  readonly name: string;
  readonly entryPoints: readonly {
    readonly name: string;
    readonly inputs: readonly string[];
    readonly outputs: readonly string[];
  }[];
}

/** Text for the clipboard, and previews of what saving a model would give. */
export interface OutputsApi {
  picture(request: PictureRequest): Job<Uint8Array>;
  previewPicture(request: PictureRequest): Job<PicturePreview>;
  /** The names of the highlighted elements, one on each line. */
  names(highlightQuery: HighlightQuery): string;
  /** A value's type or a signature, in Rust as Burn spells it. */
  rust(element: ElementRef, spelling: BurnSpelling): Job<{ readonly signature: string }>;
  /** The model's names for a C++ header, in which it is called `name`. */
  modelNames(name: string): ModelNames;
  /** The groups and layers that the window shows under a name. */
  shownAs(name: string): ElementRef[];
  /** The part is at the context's sizes. */
  previewCut(request: CutRequest, isAnonymous: boolean, withInputs?: boolean): Job<CutPreview>;
  conversion(choices: ConversionChoices): Job<ConversionReport>;
}
