// The ONNX graph while it is built. Nodes refer to wires, which are named only at the end.
import type { ElementType } from '../../model/element-type';
import type { Value } from '../../model/model';
import type { Tensor } from '../../model/tensor/tensor';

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

export function isBody(setting: Setting | undefined): setting is Body {
  return typeof setting === 'object' && 'nodes' in setting;
}
