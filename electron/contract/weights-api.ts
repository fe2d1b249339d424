import type { ElementRef } from './element';
import type { Job } from './job';
import type { Page, Range, Sorting } from './lists';

export type TensorForm = 'stored' | 'dequantized';

/** A value in the context's run, in what that is compared with, and the first less the second. */
export type RunForm = 'run' | 'reference' | 'difference';

/** In the order in which the window offers them. */
export const TENSOR_FORMS = ['stored', 'dequantized', 'run', 'reference', 'difference'] as const;

/** The data of a value, in one of its forms. */
export interface TensorRef {
  readonly value: number;
  readonly form: TensorForm | RunForm;
  /** Tells the values of one run from those of the next. */
  readonly version?: number;
}

/** Tensors by their names or paths, or all of them. Each is in the form that it is listed in, unless told. */
export interface TensorChoice {
  readonly names: readonly string[];
  readonly form?: TensorForm;
}

export interface TensorFacts extends TensorRef {
  readonly name: string;
  /** The name of this form of the tensor. */
  readonly label: string;
  /** Why its values may not be the real numbers, if there is no form that has those. */
  readonly caution?: string;
  /** The type, as in `f16 4096×4096`. */
  readonly type: string;
  readonly shape: readonly number[];
  /** Charts show the magnitudes of complex numbers, and there are none of text. */
  readonly content: 'real' | 'complex' | 'text';
  /** The axis of its scales, or of its layer's output channels, or else the first that is longer than 1. */
  readonly channelAxis: number;
}

/** Bins of equal width. A bin holds the values from its start up to, but without, the next one's. */
export interface Histogram {
  readonly start: number;
  readonly width: number;
  readonly counts: readonly number[];
  readonly isOfIntegers: boolean;
}

export interface Distribution {
  readonly min: number | bigint;
  readonly max: number | bigint;
  /** Null where the sum exceeds the largest float. */
  readonly mean: number | null;
  /** The population's standard deviation, as NumPy's `std`. */
  readonly deviation: number | null;
  readonly histogram: Histogram;
}

export interface Statistics {
  readonly count: number;
  readonly zeros: number;
  readonly nans: number;
  readonly infinities: number;
  /** The distribution of the finite values; null if there are none. */
  readonly distribution: Distribution | null;
}

/** The least and greatest finite value of each band of channels; NaN where there is none. */
export interface ChannelRanges {
  readonly channelsInBand: number;
  readonly min: Float64Array;
  readonly max: Float64Array;
}

/** A slice at no more than screen resolution, row by row. */
export interface HeatMap {
  readonly rows: number;
  readonly columns: number;
  /** How many of the slice's rows and columns each cell covers. */
  readonly rowsInCell: number;
  readonly columnsInCell: number;
  /** The value furthest from zero, so that an outlier shows; NaN or an infinity if there is one. */
  readonly cells: Float64Array;
}

/** For each axis an index, or null for all of it. See `tensor-slice.ts`. */
export type Slice = readonly (number | null)[];

export type WeightColumn =
  | 'name'
  | 'layer'
  | 'type'
  | 'shape'
  | 'scheme'
  | 'bits'
  | 'elements'
  | 'bytes'
  | 'user'
  | keyof Extremes;

/** Of a weight's finite values, dequantized where that is possible. */
export interface Extremes {
  readonly min: number;
  readonly max: number;
  /** The largest magnitude in its widest channel over that in its narrowest; null without channels. */
  readonly spread: number | null;
}

export interface WeightRow {
  readonly element: ElementRef;
  readonly name: string;
  readonly type: string;
  readonly shape: string;
  readonly elements: number;
  /** The weight's size in the file; null if that is not known without reading it. */
  readonly bytes: number | null;
  /** How it is compressed; empty if it is not. */
  readonly scheme: string;
  /** The bits that an element takes, with its share of scales and tables; null if that varies. */
  readonly bits: number | null;
  readonly isLargeUncompressed: boolean;
  /** The operator that reads it. */
  readonly user: string;
  readonly layer: string;
  /** Only `rowsWithExtremes` gives these. Null where there is no finite number to read. */
  readonly extremes?: Extremes | null;
  readonly error?: string;
}

export interface WeightQuery {
  /** A query in the language of the search. */
  readonly filter: string;
  /** Keeps only the weights in this part of the treemap. */
  readonly within: ElementRef;
  readonly onlyLargeUncompressed?: boolean;
  readonly sorting: Sorting<WeightColumn>;
}

export interface CompressionOverview {
  readonly hasCompressed: boolean;
  readonly largeUncompressed: { readonly count: number; readonly bytes: number };
}

/** A part of the model and the bytes of the weights in it. */
export interface ByteShare {
  /** Null for the remainder that is too small to list. */
  readonly element: ElementRef | null;
  readonly label: string;
  readonly bytes: number;
  /** The share has parts, whether or not `parts` lists them. */
  readonly isGroup: boolean;
  /** The largest first. */
  readonly parts: readonly ByteShare[];
}

export interface ByteMap extends ByteShare {
  /** The lineage, from the model down to this part. */
  readonly trail: readonly { readonly element: ElementRef; readonly label: string }[];
}

export type WeightPage = Page<WeightRow> & { readonly bytes: number };

export interface WeightsApi {
  rows(query: WeightQuery, range: Range): WeightPage;
  /** Reads all the weights, once. */
  rowsWithExtremes(query: WeightQuery, range: Range): Job<WeightPage>;
  /** Throws an `InputError` unless that is one tensor, and it can be read. */
  resolve(choice: TensorChoice): TensorRef;
  compression(): CompressionOverview;
  byteMap(element: ElementRef): ByteMap;
  statistics(tensor: TensorRef): Job<Statistics>;
  channelRanges(tensor: TensorRef, axis: number): Job<ChannelRanges>;
  heatMap(tensor: TensorRef, slice: Slice): Job<HeatMap>;
  /** Values as text, row by row. */
  cells(tensor: TensorRef, slice: Slice, rows: Range, columns: Range): Job<string[][]>;
}
