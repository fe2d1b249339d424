// The tensors in a pickle, which are calls of the functions that would rebuild them.
import { Call, Persistent, entriesOf, itemsOf, nameOf, type Pickled } from '../../io/pickle/values';
import { storedSize } from '../../model/tensor/derived';
import { dequantizedTensor, scalarTensor } from '../../model/tensor/quantized';
import { sparseTensor } from '../../model/tensor/sparse';
import {
  tensorOrError,
  unreadableTensor,
  unavailableTensor,
  type Tensor,
} from '../../model/tensor/tensor';
import { elementTypeOf } from './element-types';
import { storageIdOf, type Saved } from './pickles';
import { tensorOfView, type View } from './views';

/** A tensor, with the view that it is where it is a plain one. */
export interface Weight {
  readonly tensor: Tensor;
  readonly view?: View;
}

const REBUILD = 'torch._utils._rebuild_';
const SUBCLASS = 'torch._tensor._rebuild_from_type';
/** Real wrappers are a parameter around a subclass at most. */
const MAX_WRAPPERS = 4;
const MAX_RANK = 64;

export function isTensor(value: Pickled): boolean {
  if (!(value instanceof Call)) return storageIdOf(value) !== undefined;
  const { name } = value;
  return name.startsWith(REBUILD) || name.startsWith(SUBCLASS) || isParameterClass(value);
}

/** Version 0.4 pickled a parameter as a call of its class. */
function isParameterClass({ name, args }: Call): boolean {
  return name === 'torch.nn.parameter.Parameter' && args.length > 0;
}

/** For a value that `isTensor`. Whatever is wrong with it costs only its own data. */
export function weightOf(name: string, value: Pickled, saved: Saved, depth = 0): Weight {
  const header = { name, elementType: undefined, shape: [], storage: '' };
  const malformed = (): Weight => ({
    tensor: unreadableTensor(header, 'its record in the pickle is malformed'),
  });
  if (value instanceof Persistent) {
    return (
      viewed(name, viewOf([value, 0, [storageIdOf(value)?.count ?? 0], [1]], saved)) ?? malformed()
    );
  }
  if (!(value instanceof Call) || depth > MAX_WRAPPERS) return malformed();

  const { args } = value;
  const inner = (each: Pickled | undefined): Weight =>
    weightOf(name, each ?? null, saved, depth + 1);
  const plain = (dtype?: Pickled): Weight | undefined =>
    viewed(name, viewOf([args[0], args[1], sizesOf(args[2]), sizesOf(args[3])], saved, dtype));
  const withoutValues = (
    dtype: Pickled | undefined,
    sizes: Pickled | undefined,
    why: string,
  ): Weight => {
    const described = {
      ...header,
      elementType: elementTypeOf(dtypeOf(dtype)),
      shape: sizesOf(sizes) ?? [],
    };
    return { tensor: unavailableTensor(described, why, 'encoding') };
  };

  if (value.name.startsWith(SUBCLASS)) return inner(new Call(args[0], itemsOf(args[2])));
  if (isParameterClass(value)) return inner(args[0]);
  const kind = value.name.slice(REBUILD.length);
  switch (kind) {
    case 'parameter':
    case 'parameter_with_state':
    case 'device_tensor_from_cpu_tensor':
      return inner(args[0]);
    case 'tensor':
    case 'tensor_v2':
      return unlessFlagged(plain(), args[6]) ?? malformed();
    case 'tensor_v3':
      return unlessFlagged(plain(args[6]), args[7]) ?? malformed();
    case 'qtensor': {
      const codes = plain();
      return codes
        ? { ...codes, tensor: quantized(codes.tensor, itemsOf(args[4]), inner) }
        : malformed();
    }
    case 'sparse_tensor':
      return { tensor: sparse(args, inner) };
    case 'meta_tensor_no_storage': {
      const { tensor } = withoutValues(args[0], args[1], '');
      const reason = 'it was saved on the meta device, which has no data';
      return {
        tensor: { ...unreadableTensor(tensor, reason, 'left-out'), lacksFile: false, ownBytes: 0 },
      };
    }
    case 'wrapper_subclass':
      return withoutValues(args[1], args[2], `their class, ${nameOf(args[0])}, is not read`);
    default:
      return withoutValues(
        null,
        null,
        `${value.name || 'the call'}, which rebuilds them, is not read`,
      );
  }
}

/** The attributes of a tensor's subclass that has no data of its own, and keeps it in those. */
export function wrappedParts(value: Pickled): Pickled | undefined {
  if (!(value instanceof Call) || !value.name.startsWith(SUBCLASS)) return undefined;
  return nameOf(value.args[0]) === `${REBUILD}wrapper_subclass` ? value.args[3] : undefined;
}

type ViewFields = [storage?: Pickled, offset?: Pickled, shape?: number[], strides?: number[]];

function viewOf(
  [storage, offset, shape, strides]: ViewFields,
  saved: Saved,
  dtype?: Pickled,
): View | undefined {
  const id = storageIdOf(storage);
  if (!id || !shape || strides?.length !== shape.length) return undefined;
  if (typeof offset !== 'number' || ![offset, id.offset, ...shape].every(isCount)) return undefined;
  return {
    storage: saved.storageAt(id.key),
    dtype: dtypeOf(dtype) || id.dtype,
    offset: id.offset + offset,
    shape,
    strides,
  };
}

function viewed(name: string, view: View | undefined): Weight | undefined {
  return view && { tensor: tensorOfView(name, view), view };
}

const dtypeOf = (global: Pickled | undefined): string => nameOf(global).replace(/^torch\./, '');

export function isCount(value: unknown): value is number {
  return Number.isSafeInteger(value) && (value as number) >= 0;
}

/** A tuple, or a `torch.Size` of one. */
function sizesOf(value: Pickled | undefined): number[] | undefined {
  const items = itemsOf(value instanceof Call ? value.args[0] : value);
  return items.length <= MAX_RANK && items.every(isCount) ? [...items] : undefined;
}

/** A flag says that the stored numbers are to be conjugated or negated. */
function unlessFlagged(weight: Weight | undefined, flags: Pickled | undefined): Weight | undefined {
  if (!weight || !entriesOf(flags).some(([, isSet]) => isSet === true)) return weight;
  const reason = 'conjugated and negated views are not read';
  return { ...weight, tensor: unavailableTensor(weight.tensor, reason, 'encoding') };
}

type Inner = (value: Pickled | undefined) => Weight;

function quantized(
  codes: Tensor,
  [, scale, zeroPoint, axis]: readonly Pickled[],
  inner: Inner,
): Tensor {
  if (codes.error) return codes;
  const table = (value: Pickled): Tensor =>
    typeof value === 'number' ? scalarTensor(value) : inner(value).tensor;
  const dequantized = dequantizedTensor(codes, {
    scale: table(scale),
    zeroPoint: table(zeroPoint),
    axis: typeof axis === 'number' ? axis : undefined,
    elementType: 'float32',
  });
  return { ...codes, dequantized };
}

/** The layout of coordinates is read. It has a row of them for each axis. */
function sparse([layout, data]: readonly Pickled[], inner: Inner): Tensor {
  const name = layout instanceof Call ? layout.args[0] : nameOf(layout);
  const parts = itemsOf(data);
  const isByCoordinates = name === 'torch.sparse_coo';
  const { tensor: values } = inner(parts[isByCoordinates ? 1 : 2]);
  const shape = sizesOf(parts[isByCoordinates ? 2 : 3]) ?? [];
  const header = {
    name: values.name,
    elementType: values.elementType,
    shape,
    storage: values.storage,
    isSparse: true,
  };
  const { view, tensor: indices } = inner(parts[0]);
  // The values at repeated coordinates would have to be added up.
  const isCoalesced = parts[3] === true;
  if (!isByCoordinates || !isCoalesced || view?.shape.length !== 2 || values.shape.length !== 1) {
    const reason = 'sparse tensors are read only as coalesced coordinates';
    return {
      ...unavailableTensor(header, reason, 'encoding'),
      ownBytes: storedSize([values, indices]),
    };
  }
  const byValue = { ...view, shape: view.shape.toReversed(), strides: view.strides.toReversed() };
  return tensorOrError(header, () =>
    sparseTensor(header, values, tensorOfView(header.name, byValue)),
  );
}
