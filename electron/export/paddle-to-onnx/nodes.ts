// The ONNX graph while it is built. Nodes refer to wires, which are named only at the end.
import { storedBytesOf } from '../../formats/paddle/weights';
import { lazySource, type ByteSource } from '../../io/byte-source';
import { InputError } from '../../io/input-error';
import { ELEMENT_TYPES, packedSize, type ElementType } from '../../model/element-type';
import type { Operation, Value } from '../../model/model';
import { elementCount, type Tensor } from '../../model/tensor/tensor';
import { pack } from '../pack';

export interface Wire {
  /** The name that it would like to have. */
  name?: string;
  type?: ElementType;
  /** The shape that the program declares; null is a size that is not fixed. */
  shape?: readonly (number | null)[];
  /** The operations that may give it another rank at run time than the declared one. */
  openRanks?: readonly OpenRank[];
  /** The data of a weight or a constant. */
  readonly tensor?: Tensor;
}

/** The rank of a result that depends on sizes which are known only at run time. */
export interface OpenRank {
  /** A later operation needs the declared rank, so the result must be given that. */
  isReliedOn: boolean;
  /** The first such operation. */
  neededBy?: Operation;
}

export interface Body {
  readonly inputs: readonly Wire[];
  readonly nodes: readonly Node[];
  readonly outputs: readonly Wire[];
}

/** A bare number is an integer. */
export type OnnxAttribute = number | boolean | string | number[] | { float: number } | Body;
export type OnnxAttributes = Readonly<Record<string, OnnxAttribute | undefined>>;

export interface Node {
  readonly type: string;
  readonly inputs: readonly (Wire | undefined)[];
  readonly outputs: readonly Wire[];
  readonly settings: OnnxAttributes;
}

/** With `anySize`, the sizes that follow from an image's height and width are left open. */
export function wireFor({ name, origin, type, tensor }: Value, anySize: boolean): Wire {
  const { elementType, shape } = type?.kind === 'tensor' ? type : {};
  const isKept = (size: number, axis: number): boolean => {
    if (tensor) return true;
    // Old releases calculate with the -1 of an open size, and may declare 0.
    if (size === 0) return false;
    return !anySize || (origin === 'input' ? axis < 2 : shape?.length === 1);
  };
  const sizes = shape?.map((size, axis) =>
    typeof size === 'number' && isKept(size, axis) ? size : null,
  );
  return { name, type: elementType, shape: sizes, tensor };
}

export function isBody(setting: OnnxAttribute | undefined): setting is Body {
  return typeof setting === 'object' && 'nodes' in setting;
}

// Reads ranks, sizes and axes for the rules, and refuses those that are open or wrong.

const MAX_LIST_LENGTH = 1 << 16;

export function typeOf(wire: Wire | undefined): ElementType {
  return wire?.type ?? refuse('the program does not declare an element type that it needs');
}

export function relyOnRank(wire: Wire | undefined): void {
  for (const rank of wire?.openRanks ?? []) rank.isReliedOn = true;
}

export function shapeOf(wire: Wire | undefined): readonly (number | null)[] {
  relyOnRank(wire);
  return wire?.shape ?? refuse('the program does not declare a rank that it needs');
}

export function rankOf(wire: Wire | undefined): number {
  return shapeOf(wire).length;
}

/** An axis counted from the front. */
export function axisOf(wire: Wire, axis: number): number {
  if (axis >= 0 && axis < (wire.shape?.length ?? 0)) return axis;
  const rank = rankOf(wire);
  if (axis < -rank || axis >= rank) refuse(`its input has no axis ${axis}`);
  return axis < 0 ? axis + rank : axis;
}

export function isFloat(type: ElementType): boolean {
  return ELEMENT_TYPES[type].family === 'float';
}

export function range(start: number, end: number): number[] {
  const length = end - start;
  if (length > MAX_LIST_LENGTH) refuse(`it asks for a list of ${length} items`);
  return Array.from({ length }, (_, i) => start + i);
}

export function repeat(value: number, count: number): number[] {
  return range(0, count).fill(value);
}

/** Whether a constant can have this type. Others are cast from one that can. */
export function canStore(type: ElementType): boolean {
  return /^(float(32|64)|int(8|16|32|64)|uint8|bool)$/.test(type);
}

/** A tensor's data as ONNX stores it, which for weights is as Paddle does. */
export function bytesOf(tensor: Tensor): ByteSource {
  const { name, elementType, shape, error } = tensor;
  if (error) throw new InputError(`the weight “${name}” cannot be read: ${error}`);
  const stored = storedBytesOf(tensor);
  if (stored) return stored;
  if (!elementType || !canStore(elementType)) {
    throw new InputError(`the constant “${name}” has a type that cannot be written`);
  }
  const count = elementCount(shape);
  return lazySource(packedSize(elementType, count), () => pack(elementType, tensor.read(0, count)));
}

/** An operation that has no exact counterpart. The message is a clause that says why. */
export class UnsupportedError extends Error {}

export function refuse(reason: string): never {
  throw new UnsupportedError(reason);
}
