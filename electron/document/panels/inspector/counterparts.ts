import type { DetailRow } from '../../../contract/document-api';
import { counted } from '../../../contract/wording';
import { describeInline } from '../../../diagram/compose/captions';
import { sideInputsOf } from '../../../hierarchy/differences';
import { indexHolding, isGroup, type Group } from '../../../hierarchy/group';
import type { Grouping } from '../../../hierarchy/grouping';
import type { Hierarchy } from '../../../hierarchy/hierarchy';
import { formatAttribute } from '../../../model/attribute';
import { readsOf } from '../../../model/captures';
import { isConstantOperand } from '../../../model/hash';
import { leafElement, type LeafId } from '../../../model/leaves';
import { innerGraphs, inputName, type Operation, type Value } from '../../../model/model';
import { modulePathOf } from '../../../model/module-path';
import { parameterName } from '../../../model/operator';
import { typesConflict, formatType } from '../../../model/value-type';

/**
 * Explains an operation's `≠` mark: a row for each way in which it differs from what other members
 * of a stack have in its place, with a link to the first of those. None if it has no mark.
 */
export function differencesFromCounterparts(hierarchy: Hierarchy, id: LeafId): DetailRow[] {
  const grouping = hierarchy.groupingAround(id);
  const step = grouping.order.stepOf(id);
  if (step === undefined) return [];
  return grouping
    .lineageOf(id)
    .flatMap((item) => (item.kind === 'stack' ? rowsFor(hierarchy, grouping, item, step) : []));
}

function rowsFor(
  hierarchy: Hierarchy,
  grouping: Grouping,
  stack: Group,
  step: number,
): DetailRow[] {
  const { leaves } = grouping.order;
  const offset = step - stack.parts[indexHolding(stack.parts, step)].start;
  if (!grouping.differencesOf(stack).offsets.includes(offset)) return [];

  const names = grouping.names.ofMembers(stack);
  const byRemark = new Map<string, { name: string; first: LeafId; others: number }>();
  stack.parts.forEach(({ start }, member) => {
    const other = leaves[start + offset];
    if (!differ(hierarchy, leaves[step], other)) return;
    const remark = contrast(hierarchy, leaves[step], other).join('; ');
    const known = byRemark.get(remark);
    if (known) known.others++;
    else byRemark.set(remark, { name: names[member], first: other, others: 0 });
  });
  return [...byRemark].map(([remark, { name, first, others }]) => ({
    link: { text: name, element: leafElement(hierarchy.model, first) },
    value: others > 0 ? `and ${counted(others, 'other')}` : undefined,
    remark,
  }));
}

export function differ(hierarchy: Hierarchy, leaf: LeafId, other: LeafId): boolean {
  return (
    hierarchy.fingerprints.differ(leaf, other) || otherSideInputs(hierarchy, leaf, other).length > 0
  );
}

/** `reads another mask: local_mask, not mask` */
function otherSideInputs(hierarchy: Hierarchy, leaf: LeafId, other: LeafId): string[] {
  const { model } = hierarchy;
  const grouping = hierarchy.groupingAround(leaf);
  const { order } = grouping;
  const [step, otherStep] = [order.stepOf(leaf), order.stepOf(other)];
  if (step === undefined || otherStep === undefined) return [];
  if (sideInputsOf(order, step) === sideInputsOf(order, otherStep)) return [];
  const [ours, theirs] = [leaf, other].map((id) => readsOf(model).of(id));
  const [sources, otherSources] = [order.argumentsOf(step), order.argumentsOf(otherStep)];
  return sources.flatMap((source, port) => {
    const side = [source, otherSources[port]].find((each) => order.isSide[each]);
    if (side === undefined || ours[port] === theirs[port]) return [];
    const isAngles = grouping
      .lineageOf(order.leaves[side])
      .some((item) => isGroup(item) && item.block?.kind === 'rotary-angles');
    const [name, usual] = [ours, theirs].map((ids) => model.values[ids[port]]?.name ?? ABSENT);
    return `reads ${isAngles ? 'other angles' : 'another mask'}: ${name}, not ${usual}`;
  });
}

const MAX_ITEMS = 8;
const ABSENT = 'none';

/** How one leaf differs from another in its place: `strides: [2, 2], not [1, 1]`. */
export function contrast(hierarchy: Hierarchy, leaf: LeafId, otherLeaf: LeafId): string[] {
  const { isWeightsOnly, operations, values } = hierarchy.model;
  if (isWeightsOnly) {
    const [type, usual] = [leaf, otherLeaf].map((id) => formatType(values[id].type, 'short'));
    return [`${modulePathOf(values[leaf].name).at(-1)}: ${type}, not ${usual}`];
  }
  const [own, other] = [operations[leaf], operations[otherLeaf]];
  const [ours, theirs] = [factsOf(hierarchy, own), factsOf(hierarchy, other)];
  const differences = [...new Set([...ours.keys(), ...theirs.keys()])]
    .filter((name) => ours.get(name) !== theirs.get(name))
    .map((name) => `${name}: ${ours.get(name) ?? ABSENT}, not ${theirs.get(name) ?? ABSENT}`);
  own.outputs.forEach((id, port) => {
    const [type, usual] = [id, other.outputs[port]].map(
      (each) => hierarchy.model.values[each]?.type,
    );
    if (!typesConflict(type, usual)) return;
    const name = parameterName(own.operator.outputs, port);
    differences.push(`${name}: ${formatType(type, 'short')}, not ${formatType(usual, 'short')}`);
  });
  differences.push(...otherSideInputs(hierarchy, leaf, otherLeaf));
  if (differences.length > 0) return differences;
  return [innerGraphs(own).length > 0 ? 'the operations in it differ' : 'a long attribute differs'];
}

function factsOf({ model, visibility }: Hierarchy, operation: Operation): Map<string, string> {
  const facts = new Map<string, string>();
  for (const attribute of operation.attributes) {
    facts.set(attribute.name, formatAttribute(attribute, MAX_ITEMS));
  }
  operation.inputs.forEach((id, port) => {
    const stored: Value | undefined = model.values[visibility.weightBehind(id)];
    if (!stored) return;
    const setting = isConstantOperand(stored) ? ` ${describeInline(model, stored)}` : '';
    facts.set(inputName(operation, port), formatType(stored.type, 'short') + setting);
  });
  return facts;
}
