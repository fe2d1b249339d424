// A file of weights knows nothing of quantization, so each library's habit is told by the names of tensors.
import type { Folder } from '../../io/folder';
import { unlessRefused } from '../../io/input-error';
import { asObject, readJson, type JsonObject } from '../../io/json';
import { ELEMENT_TYPES } from '../../model/element-type';
import { lazily } from '../../model/memoize';
import { elementCount, type Tensor } from '../../model/tensor/tensor';
import { isOptimizerState } from '../../semantics/training';

/** The names of a quantized weight's companions, and of counters and tables that nothing learns. */
const NO_PARAMETER = new RegExp(
  [
    /(^|\.)(weight|input|output|[qkv]|kv)_(global_)?(scale(_inv|_2)?|zero_point)$/,
    /(^|\.)(qzeros|g_idx|SCB|weight_(format|shape|g_idx)|scale_(weight|input))$/,
    /weight\.((nested_)?(absmax|quant_map)|quant_state\..*)$/,
    /(^|\.)(num_batches_tracked|position_ids|(original_)?inv_freq)$/,
  ]
    .map(({ source }) => source)
    .join('|'),
);

/** The parameters of each tensor whose elements they are not; NaN where they cannot be told. */
export function parameterCounts(tensors: readonly Tensor[], folder: Folder): Map<Tensor, number> {
  const byName = new Map(tensors.map((tensor) => [tensor.name, tensor]));
  const quantization = lazily(() => quantizationIn(folder));
  const counts = new Map<Tensor, number>();
  for (const tensor of tensors) {
    const count = countIn(tensor, byName, quantization);
    if (count !== undefined) counts.set(tensor, Number.isSafeInteger(count) ? count : NaN);
  }
  return counts;
}

function countIn(
  { name, elementType, shape }: Tensor,
  byName: ReadonlyMap<string, Tensor>,
  quantization: () => JsonObject,
): number | undefined {
  if (NO_PARAMETER.test(name) || isOptimizerState(name)) return 0;
  const module = name.slice(0, name.lastIndexOf('.') + 1);
  const own = name.slice(module.length);
  const sibling = (other: string): Tensor | undefined => byName.get(module + other);
  const sizeOf = (other: string): number => elementCount(sibling(other)?.shape ?? [NaN]);
  const elements = elementCount(shape);

  if (own === 'scales' || own === 'biases') {
    return sibling('qweight') || sibling('weight')?.elementType === 'uint32' ? 0 : undefined;
  }
  // MXFP4.
  if (own.endsWith('_scales')) return sibling(own.replace(/scales$/, 'blocks')) && 0;
  if (elementType === 'uint8' && own.endsWith('_blocks')) {
    return sibling(own.replace(/blocks$/, 'scales')) && 2 * elements;
  }
  // GPTQ and AWQ pack zero points, of which there is one for each scale, as they pack weights.
  if (own === 'qweight') return Math.round((elements * sizeOf('scales')) / sizeOf('qzeros'));
  // compressed-tensors: 4-bit floats in bytes, or integers in words.
  if (own === 'weight_packed') {
    return elementType === 'uint8' ? 2 * elements : productOf(sibling('weight_shape'));
  }
  if (own !== 'weight') return undefined;
  // bitsandbytes and NVFP4.
  if (sibling('weight.absmax') || (elementType === 'uint8' && sibling('weight_scale_2'))) {
    return elementType && (elements * ELEMENT_TYPES[elementType].bits) / 4;
  }
  // MLX has a scale for each group. Shapes fit several sizes of group, so only its settings tell.
  if (elementType !== 'uint32' || !sibling('scales')) return undefined;
  const ofModule = asObject(quantization()[module.slice(0, -1)]);
  return sizeOf('scales') * Number(ofModule.group_size ?? quantization().group_size);
}

function productOf(sizes: Tensor | undefined): number {
  if (!sizes || sizes.error || elementCount(sizes.shape) !== 2) return NaN;
  const [rows, columns] = sizes.read(0, 2);
  return Number(rows) * Number(columns);
}

function quantizationIn(folder: Folder): JsonObject {
  const CONFIG = 'config.json';
  const file = folder.has(CONFIG) && unlessRefused(() => folder.open(CONFIG));
  if (!file) return {};
  folder.disown?.(CONFIG);
  return asObject(asObject(unlessRefused(() => readJson(file, CONFIG))).quantization);
}
