// The ONNX graph while it is built. Nodes refer to wires, which are named only at the end.
import type { ElementType } from '../../../model/element-type';
import type { Value } from '../../../model/model';
import type { Tensor } from '../../../model/tensor/tensor';

export interface Wire {
  /** The name that it would like to have. */
  name?: string;
  type?: ElementType;
  /** As the program declares it; null is a size that is not fixed. */
  shape?: readonly (number | null)[];
  /** Its data, if it is a weight or a constant. */
  readonly tensor?: Tensor;
}

export interface Body {
  readonly inputs: readonly Wire[];
  readonly nodes: readonly Node[];
  readonly outputs: readonly Wire[];
}

/** A bare number is an integer. */
export type Setting = number | boolean | string | number[] | { float: number } | Body;
export type Settings = Readonly<Record<string, Setting | undefined>>;

export interface Node {
  readonly type: string;
  readonly inputs: readonly (Wire | undefined)[];
  readonly outputs: readonly Wire[];
  readonly settings: Settings;
}

export function wireFor({ name, type, tensor }: Value): Wire {
  const { elementType, shape } = type?.kind === 'tensor' ? type : {};
  const sizes = shape?.map((size) => (typeof size === 'number' ? size : null));
  return { name, type: elementType, shape: sizes, tensor };
}

export function isBody(setting: Setting | undefined): setting is Body {
  return typeof setting === 'object' && 'nodes' in setting;
}
