// A layer names its weights by the ids of sections, and their shapes follow from its fields.
import { sliceSource, type ByteSource } from '../../../io/byte-source';
import { InputError, unlessRefused } from '../../../io/input-error';
import { asObject } from '../../../io/json';
import { packedSize, type ElementType } from '../../../model/element-type';
import { lazily } from '../../../model/memoize';
import type { ParameterRules } from '../../../model/model';
import { readNumbers, storedSize } from '../../../model/tensor/derived';
import { elementCount, packedTensor, tensorOrError } from '../../../model/tensor/tensor';
import { unreadableTensor, type Tensor, type TensorHeader } from '../../../model/tensor/tensor';
import { isSize, shapeOf, type Espresso, type Layer } from './espresso';

/** A field whose value is the id of a section. So are all in a layer's `weights`. */
export const SECTION_FIELD = /^blob_|_blob$/;

const QUANTIZED = ['W_U8', 'per_ch_qscale', 'per_ch_qbias'];
const FLOAT32_FIELD =
  /^(blob_(weights|biases|batchnorm_params)|constant_blob|wGamma|wBeta|.*_f32)$/;

/** The sections that are shown as bytes, since their element type is not known. */
const RAW_SECTIONS = new WeakSet<Tensor>();

export const countInRawSection: ParameterRules['countIn'] = (_, { tensor }) =>
  tensor && RAW_SECTIONS.has(tensor) ? NaN : undefined;

/** A layer's weights, by the names of the inputs that they become. */
export function weightsOf(espresso: Espresso, layer: Layer): [string, Tensor][] {
  const { fields } = layer;
  const own = Object.entries(fields).filter(([field]) => SECTION_FIELD.test(field));
  const listed = Object.entries(asObject(fields.weights));
  const plain = ([field, id]: [string, unknown]): [string, Tensor] => {
    const label = field.replace(/^blob_|_blob$|_f(16|32)$/g, '');
    return [label, readPlain(espresso, layer, field, label, id)];
  };

  const shape = shapeFor(layer, 'weights');
  const isEncoded = listed.length > 0 && !own.some(([field]) => field.startsWith('blob_weights'));
  const header = shape && headerOf(espresso, layer, 'weights', 'float32', shape);
  const tensors: [string, Tensor][] =
    isEncoded && header
      ? [['weights', readEncoded(espresso, header, new Map(listed))], ...own.map(plain)]
      : [...own, ...listed].map(plain);
  return tensors.sort(([a], [b]) => Number(b === 'weights') - Number(a === 'weights'));
}

/** Undefined where the order of the elements is not known, which leaves a flat list. */
function shapeFor({ type, fields }: Layer, label: string): number[] | undefined {
  const { C, K, Nx, Ny, nB, nC, n_groups: groups } = fields;
  const shapes: Partial<Record<string, unknown[]>> = {
    'convolution weights': [C, Number(K) / Number(groups || 1), Ny, Nx],
    'convolution biases': [C],
    'deconvolution weights': [elementCount([C, K, Ny, Nx].map(Number)) / Number(groups || 1)],
    'deconvolution biases': [C],
    'inner_product weights': fields.is_lookup ? [Number(nC) * Number(nB)] : [nC, nB],
    'inner_product biases': [nC],
    'batchnorm batchnorm_params': [C, 4],
    'load_constant constant': shapeOf(fields, fields.nd_rank),
  };
  const shape = shapes[`${type} ${label}`];
  return shape?.every(isSize) ? shape : undefined;
}

function headerOf(
  { weightsFile }: Espresso,
  layer: Layer,
  label: string,
  elementType: ElementType,
  shape: readonly number[],
): TensorHeader {
  return { name: `${layer.name}.${label}`, elementType, shape, storage: `in ${weightsFile}` };
}

function readPlain(
  espresso: Espresso,
  layer: Layer,
  field: string,
  label: string,
  id: unknown,
): Tensor {
  const isFloat32 = FLOAT32_FIELD.test(field);
  const type = field.endsWith('_f16') ? 'float16' : isFloat32 ? 'float32' : 'uint8';
  const size = unlessRefused(() => espresso.section(id).size) ?? 0;
  const shape = shapeFor(layer, label) ?? [Math.floor(size / packedSize(type, 1))];
  const header = headerOf(espresso, layer, label, type, shape);
  const tensor = tensorOrError(header, () => {
    const bytes = espresso.section(id);
    const needed = packedSize(type, elementCount(shape));
    // An inner product keeps room for more than its biases.
    const isPadded = label === 'biases' && bytes.size > needed;
    const place = `${espresso.weightsFile}#${String(id)}`;
    return packedTensor({ ...header, place }, isPadded ? sliceSource(bytes, 0, needed) : bytes);
  });
  if (type === 'uint8') RAW_SECTIONS.add(tensor);
  return tensor;
}

function readEncoded(
  espresso: Espresso,
  header: TensorHeader,
  ids: ReadonlyMap<string, unknown>,
): Tensor {
  return tensorOrError(header, () => {
    const section = (field: string): ByteSource => espresso.section(ids.get(field));
    if (QUANTIZED.every((field) => ids.has(field))) {
      return dequantized(header, QUANTIZED.map(section));
    }
    const fields = [...ids.keys()].sort();
    const bytes = fields.reduce((sum, field) => sum + section(field).size, 0);
    return unreadableTensor(
      { ...header, compression: { method: 'a private encoding', bytes } },
      `the compiler's encoding (${fields.join(', ')}) is not known`,
      'left-out',
    );
  });
}

/** A code stands for `code * scale + bias`, with the pair of its output channel. */
function dequantized(header: TensorHeader, [data, ...pairs]: readonly ByteSource[]): Tensor {
  const [channels] = header.shape;
  const codes = packedTensor({ ...header, elementType: 'uint8' }, data);
  const tables = pairs.map((bytes) => packedTensor({ ...header, shape: [channels] }, bytes));
  const error = [codes, ...tables].find((part) => part.error)?.error;
  if (error) throw new InputError(error);

  const perChannel = elementCount(header.shape) / channels;
  const readTables = lazily(() => tables.map((table) => readNumbers(table)));
  return {
    ...header,
    channelAxis: 0,
    compression: { method: '8-bit integers with a scale', bytes: storedSize([codes, ...tables]) },
    codes,
    read(start, count) {
      const [scales, biases] = readTables();
      return readNumbers(codes, start, count).map((code, i) => {
        const channel = Math.floor((start + i) / perChannel);
        return Math.fround(code * scales[channel] + biases[channel]);
      });
    },
  };
}
