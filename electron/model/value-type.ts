import { ELEMENT_TYPES, type ElementType } from './element-type';

/** A size, a symbol, or null when it is unknown. */
export type Dimension = number | bigint | string | null;

export interface TensorType {
  readonly kind: 'tensor';
  readonly elementType: ElementType | undefined;
  /** Undefined when the rank is unknown; empty for a tensor of one element and no axes. */
  readonly shape: readonly Dimension[] | undefined;
  readonly isSparse?: boolean;
  /** The sizes are the largest that the tensor may have. */
  readonly isUpperBound?: boolean;
  /** The sizes that an input with open ones has, unless others are set. */
  readonly defaultShape?: readonly number[];
  /** Runtimes do not hold the value to this type, so it counts only where none can be inferred. */
  readonly isHint?: boolean;
  /** The meaning of the axes and how they lie in memory, such as `NCHW` or `NC1HWC0`. */
  readonly layout?: string;
  /** The axes from outermost to innermost in memory, where that is not their order in the shape. */
  readonly dimOrder?: readonly number[];
  /** The shape that its tiles stand for, where that was inferred. */
  readonly untiledShape?: readonly Dimension[];
  /** Where it is kept, such as `NPU`. */
  readonly device?: string;
}

/** Wherever a type is expected, undefined means that the file does not say. */
export type ValueType =
  | TensorType
  | { readonly kind: 'sequence' | 'optional' | 'state'; readonly element: ValueType | undefined }
  | {
      readonly kind: 'map';
      readonly key: ElementType | undefined;
      readonly value: ValueType | undefined;
    }
  | { readonly kind: 'other'; readonly description: string };

/** `1×3×224×224`, `batch×?`, `scalar`, or `[*]` for an unknown rank. */
export function formatShape(shape: readonly Dimension[] | undefined): string {
  if (!shape) return '[*]';
  if (shape.length === 0) return 'scalar';
  return shape.map(formatDimension).join('×');
}

function formatDimension(dimension: Dimension): string {
  if (typeof dimension !== 'string') return String(dimension ?? '?');
  return /[\s+*/×-]/.test(dimension) ? `(${dimension})` : dimension;
}

/** The layout that only says "some axes". */
const PLAIN_LAYOUT = 'ND';

/** `float32 1×3×224×224 NCHW on NPU`, or `f32 1×3×224×224 NCHW @NPU` in the short style. */
export function formatType(type: ValueType | undefined, style: 'full' | 'short' = 'full'): string {
  switch (type?.kind) {
    case undefined:
      return 'unknown';
    case 'tensor': {
      const shape = `${type.isUpperBound ? '≤ ' : ''}${formatShape(type.shape)}`;
      const sparse = type.isSparse ? 'sparse ' : '';
      return `${sparse}${formatElementType(type.elementType, style)} ${shape}${formatPlacement(type, style)}`;
    }
    case 'sequence':
    case 'optional':
    case 'state':
      return `${type.kind}<${formatType(type.element, style)}>`;
    case 'map':
      return `map<${formatElementType(type.key, style)}, ${formatType(type.value, style)}>`;
    case 'other':
      return type.description;
  }
}

export function formatElementType(name: ElementType | undefined, style: 'full' | 'short'): string {
  return name && style === 'short' ? ELEMENT_TYPES[name].short : (name ?? '?');
}

function formatPlacement({ layout, device }: TensorType, style: 'full' | 'short'): string {
  const isTelling = layout && (style === 'full' || layout !== PLAIN_LAYOUT);
  const where = device ? `${style === 'full' ? ' on ' : ' @'}${device}` : '';
  return isTelling ? ` ${layout}${where}` : where;
}

/** Whether it is no tensor, or one that has a size or a symbol for every axis. */
export function isFullyKnown(type: ValueType | undefined): boolean {
  return type !== undefined && (type.kind !== 'tensor' || type.shape?.includes(null) === false);
}

/** The product of a tensor's known dimensions: its size if every other dimension were 1. */
export function knownElementCount(type: ValueType | undefined): number | undefined {
  if (type?.kind !== 'tensor' || !type.shape) return undefined;
  const sizes = type.shape.filter((size) => size !== null && typeof size !== 'string');
  return sizes.reduce<number>((product, size) => product * Number(size), 1);
}

/** Exporters number their symbols afresh in each layer, so only known sizes can disagree. */
export function typesConflict(a: ValueType | undefined, b: ValueType | undefined): boolean {
  if (!a || !b) return false;
  if (a.kind !== 'tensor' || b.kind !== 'tensor') return a.kind !== b.kind;
  if (a.elementType && b.elementType && a.elementType !== b.elementType) return true;
  if (a.layout && b.layout && a.layout !== b.layout) return true;
  const [ours, theirs] = [a.shape, b.shape];
  if (!ours || !theirs) return false;
  const disagrees = (size: Dimension, axis: number): boolean =>
    isKnownSize(size) && isKnownSize(theirs[axis]) && size !== theirs[axis];
  return ours.length !== theirs.length || ours.some(disagrees);
}

export function isKnownSize(size: Dimension): size is number | bigint {
  return size !== null && typeof size !== 'string';
}

/** The type of a tensor, or of the one that a state holds. */
export function tensorIn(type: ValueType | undefined): TensorType | undefined {
  if (type?.kind === 'state') return tensorIn(type.element);
  return type?.kind === 'tensor' ? type : undefined;
}

export function shapeIn(type: ValueType | undefined): readonly Dimension[] | undefined {
  return tensorIn(type)?.shape;
}

/** All of a tensor's sizes, if they are all known. */
export function sizesIn(type: ValueType | undefined): readonly number[] | undefined {
  const shape = type?.kind === 'tensor' ? type.shape : undefined;
  const isKnown = (size: Dimension): size is number => typeof size === 'number' && size >= 0;
  return shape?.every(isKnown) ? shape : undefined;
}
