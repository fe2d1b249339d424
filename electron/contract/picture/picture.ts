import type { Shading } from './shading';

export const BOX_KINDS = ['operation', 'group', 'input', 'output', 'weight', 'stub'] as const;

export type BoxKind = (typeof BOX_KINDS)[number];

/** Whether a box has an inside, and whether that shows. An open box is drawn as a frame. */
export const Fold = { none: 0, closed: 1, open: 2 } as const;

export type Fold = (typeof Fold)[keyof typeof Fold];

/** Whether a box is, or hides, an operation whose shapes conflict. The first is the one to mend. */
export const ConflictMark = { none: 0, later: 1, first: 2 } as const;

/** Columns with one entry a box. A frame comes before the boxes in it. */
export interface Boxes {
  readonly count: number;
  readonly x: Float64Array;
  readonly y: Float64Array;
  readonly width: Float64Array;
  readonly height: Float64Array;
  /** An index into `BOX_KINDS`. */
  readonly kind: Uint8Array;
  /** An index into `OPERATOR_KINDS`. */
  readonly tint: Uint8Array;
  /** 1 where it is filled with its tint, as a standard block is. */
  readonly isFilled: Uint8Array;
  /** An index into `BLOCK_KIND_NAMES`, or -1. */
  readonly block: Int8Array;
  readonly fold: Uint8Array;
  /** The frame around it, or -1. */
  readonly parent: Int32Array;
  /** The `ElementKey` of what it stands for. */
  readonly element: Float64Array;
  /** How many operations of the picture's own graph it stands for. */
  readonly operations: Int32Array;
  /** How many like things are folded into it: the members of a stack, or bundled inputs. */
  readonly repeat: Int32Array;
  /** 1 where those differ, or where this box differs between the members of a stack around it. */
  readonly differs: Uint8Array;
  // Indexes into the picture's strings.
  readonly title: Int32Array;
  /** The file's own name, beside a title that says what the box is. */
  readonly name: Int32Array;
  /** Lines under the title; for a frame, the note beside it. */
  readonly details: Int32Array;
  /** The key to toggle in the view to open or close the box. */
  readonly foldKey: Int32Array;
  /** How its weights are quantized. */
  readonly badge: Int32Array;
}

/** Columns with one entry an edge. */
export interface Edges {
  readonly count: number;
  readonly from: Int32Array;
  readonly to: Int32Array;
  /** 1 for an edge that carries nothing, and only says that its start must run before its end. */
  readonly isControl: Uint8Array;
  /** The `ElementKey` of the value that it carries or, for a control edge, of what it starts at. */
  readonly element: Float64Array;
  /** How many elements that value has at least; NaN if nothing is known. */
  readonly size: Float64Array;
  /** An index into the picture's strings. Of the edges of one value, one has the label. */
  readonly label: Int32Array;
  /** 1 where that label is a type that the file does not state. */
  readonly isInferred: Uint8Array;
  /** The string for the Quantize and Dequantize pair that the edge stands for. */
  readonly badge: Int32Array;
  /** Edges lead to the right, not down. */
  readonly isSideways: boolean;
  /** Edge `i` runs through the points from `firstPoint[i]` up to `firstPoint[i + 1]`. */
  readonly firstPoint: Int32Array;
  readonly x: Float64Array;
  readonly y: Float64Array;
}

/** The state of an open stack. */
export interface Stack {
  readonly count: number;
  readonly isUnrolled: boolean;
  /** The member that shows if it is not unrolled, from 0. */
  readonly member: number;
  /** The shown member's name, and the room that the stepper keeps for any name. */
  readonly label: string;
  readonly labelWidth: number;
  /** The shown member is not like most of the others. */
  readonly isOdd: boolean;
}

/** Counts of operations that have no box. */
export interface HiddenCounts {
  readonly constants: number;
  readonly shapeArithmetic: number;
  readonly quantization: number;
  /** The operations that only mark inputs and outputs, whose boxes stand for them. */
  readonly terminals: number;
}

/** A laid-out graph, ready to paint. Typed arrays make it cheap to send between processes. */
export interface Picture {
  readonly width: number;
  readonly height: number;
  /** The first is the empty string. */
  readonly strings: readonly string[];
  readonly boxes: Boxes;
  readonly edges: Edges;
  /** The stacks, by box. */
  readonly stacks: ReadonlyMap<number, Stack>;
  /** The hidden operations of the picture's own graph. */
  readonly hidden: HiddenCounts;
  /** The hidden operations of that graph and its subgraphs. */
  readonly hiddenAtAnyDepth: HiddenCounts;
  readonly shading?: Shading;
  /** The `ConflictMark` of each box, if shapes conflict anywhere. */
  readonly conflicts?: Uint8Array;
}

export interface Rectangle {
  readonly x: number;
  readonly y: number;
  readonly width: number;
  readonly height: number;
}

export function boundsOf({ boxes }: Picture, box: number): Rectangle {
  return { x: boxes.x[box], y: boxes.y[box], width: boxes.width[box], height: boxes.height[box] };
}

/** How many frames are around a box. */
export function depthOf({ boxes }: Picture, box: number): number {
  let depth = 0;
  for (let frame = boxes.parent[box]; frame >= 0; frame = boxes.parent[frame]) depth++;
  return depth;
}

export function kindOf({ boxes }: Picture, box: number): BoxKind {
  return BOX_KINDS[boxes.kind[box]];
}

/** Whether a frame is around a box, at any depth. */
export function isInside({ boxes }: Picture, box: number, frame: number): boolean {
  let around = boxes.parent[box];
  while (around > frame) around = boxes.parent[around];
  return around === frame;
}
