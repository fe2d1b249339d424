// The compiler cuts weights into tiles for the chip, and pads the last tiles with zeros.
import { ELEMENT_TYPES } from '../../model/element-type';
import type { Model, Operation, Value } from '../../model/model';
import { reorderedTensor, type AxisOffset } from '../../model/tensor/reordered';
import { elementCount, type Tensor } from '../../model/tensor/tensor';
import { untiledSizes } from './cost-rules';
import { originOf } from './facts';
import { isStoredTensor } from './tensors';

type Sizes = readonly number[];

/** The stored shape that a layout gives a tensor, and where that puts each of its axes. */
interface Tiling {
  readonly shape: Sizes;
  readonly offsets: readonly AxisOffset[];
}

const HIAI_TILE = [16, 16];

/** A float weight in the shape that its framework gave it, if its tiling is known. */
export function untile({ operations }: Model, value: Value): Tensor | undefined {
  const { tensor, type, users } = value;
  if (!tensor?.elementType || !isStoredTensor(tensor) || type?.kind !== 'tensor') return undefined;
  const { family, bits } = ELEMENT_TYPES[tensor.elementType];
  if (family !== 'float' || bits < 16 || users.some((id) => isGrouped(operations[id]))) {
    return undefined;
  }
  const origin = untiledSizes(value);
  const tiling = origin
    ? statedTiling(type.layout, tensor.shape, origin, originOf(value)?.layout ?? '')
    : impliedTiling(type.layout, tensor.shape);
  if (!tiling) return undefined;
  const { name, elementType, bytes } = tensor;
  const header = {
    name,
    elementType,
    shape: origin ?? tensor.shape,
    storage: 'worked out from its tiles',
  };
  return reorderedTensor(header, bytes, tiling.offsets);
}

/** Ascend's compiler gives the shape of the tiles, and keeps the original one beside it. */
function statedTiling(
  layout: string | undefined,
  stored: Sizes,
  origin: Sizes,
  axes: string,
): Tiling | undefined {
  const tile = stored.slice(-2);
  const tiling =
    layout === 'FRACTAL_NZ' ? matrixTiling(origin, tile) : imageTiling(layout, origin, axes, tile);
  return tiling?.shape.join() === stored.join() ? tiling : undefined;
}

/** HiAI's gives a tiled filter its plain sizes. They cover all its data only if nothing is padded. */
function impliedTiling(layout: string | undefined, sizes: Sizes): Tiling | undefined {
  if (layout !== 'FRACTAL_Z' || sizes.slice(-2).join() === HIAI_TILE.join()) return undefined;
  const tiling = imageTiling(layout, sizes, 'NCHW', HIAI_TILE);
  return tiling && elementCount(tiling.shape) === elementCount(sizes) ? tiling : undefined;
}

/** The groups of a filter are spread over its tiles in another way. */
function isGrouped({ operator, attributes }: Operation): boolean {
  return (
    operator.name.includes('Depthwise') ||
    attributes.some(({ name, value }) => /^groups?$/.test(name) && Number(value) > 1)
  );
}

/** A matrix is stored by columns of tiles. */
function matrixTiling(sizes: Sizes, [height, width]: Sizes): Tiling | undefined {
  if (sizes.length < 2) return undefined;
  const [batch, [rows, columns]] = [sizes.slice(0, -2), sizes.slice(-2)];
  const shape = [...batch, Math.ceil(columns / width), Math.ceil(rows / height), height, width];
  const strideOf = (axis: number): number => elementCount(shape.slice(axis + 1));
  const offsets = batch.map((_, axis) => times(strideOf(axis)));
  return { shape, offsets: [...offsets, times(width), inTiles(width, strideOf(batch.length))] };
}

/** `axes` names the original axes, as `HWCN` does. The channels are cut into runs of `run`. */
function imageTiling(
  layout: string | undefined,
  sizes: Sizes,
  axes: string,
  [filters, run]: Sizes,
): Tiling | undefined {
  const places = ['N', 'C', 'H', 'W'].map((letter) => axes.indexOf(letter));
  if (sizes.length !== 4 || axes.length !== 4 || places.includes(-1)) return undefined;
  const [n, c, h, w] = places.map((place) => sizes[place]);
  const runs = Math.ceil(c / run);
  const tiling = (shape: Sizes, sample: number, pixel: number): Tiling => {
    const offsets = [times(sample), inTiles(run, h * w * pixel), times(w * pixel), times(pixel)];
    return { shape, offsets: sizes.map((_, axis) => offsets[places.indexOf(axis)]) };
  };
  if (layout === 'NC1HWC0') return tiling([n, runs, h, w, run], runs * h * w * run, run);
  if (layout !== 'FRACTAL_Z') return undefined;
  const tiles = Math.ceil(n / filters);
  return tiling([runs * h * w, tiles, filters, run], run, tiles * filters * run);
}

function times(stride: number): AxisOffset {
  return (index) => index * stride;
}

function inTiles(length: number, stride: number): AxisOffset {
  return (index) => Math.floor(index / length) * stride + (index % length);
}
