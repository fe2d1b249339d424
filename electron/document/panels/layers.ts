import { printable } from '../../contract/wording';
import { indexHolding, isGroup } from '../../hierarchy/group';
import type { Hierarchy } from '../../hierarchy/hierarchy';
import { NONE, type OperationId, type Value } from '../../model/model';

/** More hidden conversions than this between a weight and its layer are not followed. */
const MAX_CONVERSIONS = 6;

/** The first drawn operation that reads a weight, or what it is dequantized or reshaped to. */
export function readerOf({ model, visibility }: Hierarchy, weight: Value): OperationId | undefined {
  let reader = weight.users.at(0);
  for (let step = 0; reader !== undefined && step < MAX_CONVERSIONS; step++) {
    if (visibility.isDrawn(reader)) break;
    const [result = NONE] = model.operations[reader].outputs;
    const next = result === NONE ? undefined : model.values[result].users.at(0);
    if (next === undefined) break;
    reader = next;
  }
  return reader;
}

/**
 * The layer that a weight belongs to, as in `blocks.0.attn.qkv` or, where the file names none,
 * `Transformer layer 3 / MLP`. Empty if nothing reads it.
 */
export function layerOf(hierarchy: Hierarchy, weight: Value): string {
  const reader = readerOf(hierarchy, weight);
  if (reader === undefined) return '';
  const grouping = hierarchy.groupingAround(reader);
  const { names, labels, blocks } = grouping;
  const lineage = grouping.lineageOf(reader).filter(({ kind }) => kind !== 'stack');
  const named = lineage
    .map((item) => (isGroup(item) ? names.stated(item) : item.name || names.byWeights(item)))
    .filter(Boolean);
  if (named.length > 0) return printable(named.join('.'));

  const titles = lineage.flatMap((item) => {
    const { parent, start } = item;
    if (parent?.kind === 'stack')
      return `${labels.of(item).title} ${indexHolding(parent.parts, start) + 1}`;
    return blocks.of(item) ? labels.of(item).title : [];
  });
  const operation = hierarchy.model.operations[reader];
  return printable(operation.name || titles.join(' / ') || operation.operator.name);
}

/** The layer, unless the weight's own name tells it, as `fc1.weight` does and `onnx::MatMul_462` does not. */
export function layerBeside(hierarchy: Hierarchy, weight: Value): string | undefined {
  const layer = layerOf(hierarchy, weight);
  const lettersOf = (name: string): string => name.replace(/[^\p{L}\p{N}]/gu, '').toLowerCase();
  return lettersOf(weight.name).includes(lettersOf(layer)) ? undefined : layer;
}
