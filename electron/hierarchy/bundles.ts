import { counted } from '../contract/wording';
import { groupBy } from '../model/group-by';
import { NONE, type Value } from '../model/model';
import { holds, indexHolding, isGroup, type Group } from './group';
import type { Levels } from './levels';
import { nameOfRange, withoutNumbers } from './naming';
import type { Side } from './topological-order';

/** Inputs or outputs of a graph that are drawn as one. */
export interface Bundle {
  readonly side: Side;
  readonly name: string;
  readonly values: readonly Value[];
  /** The values are one of a sort, rather than just the rest. */
  readonly areAlike: boolean;
  /** The stack whose members have one each. */
  readonly stack: Group | undefined;
}

const MAX_BOXES = 12;
const MIN_NAMED_MEMBERS = 3;
/** With more bundles than this, as where weights are inputs, a stack gets one for all of them. */
const MAX_PER_STACK = 4;

/**
 * Bundles the values that meet a stack's members at the same place. If the side is still crowded,
 * it bundles those whose names differ only in numbers, and at last all beyond the first few.
 */
export function findBundles(levels: Levels, side: Side): Bundle[] {
  const { model, graph } = levels.order.context;
  const values = (side === 'input' ? graph.inputs : graph.outputs).map((id) => model.values[id]);
  const alike = (members: Value[], stack?: Group): Bundle => {
    const name = nameOfRange(members[0].name, members[members.length - 1].name);
    return { side, name, values: members, areAlike: true, stack };
  };
  const mixed = (members: Value[], noun: string, stack?: Group): Bundle => {
    const name = counted(members.length, noun);
    return { side, name, values: members, areAlike: false, stack };
  };

  const meetings = [...new Set(values)].map((value) => ({
    value,
    ...meetingOf(levels, side, value),
  }));
  const ofStacks = [...groupBy(meetings, ({ stack }) => stack)].flatMap(([stack, met]) => {
    const places = [...groupBy(met, ({ place }) => place).values()]
      .map((each) => each.map(({ value }) => value))
      .filter(({ length }) => length > 1);
    if (places.length > MAX_PER_STACK) return mixed(places.flat(), side, stack);
    return places.map((members) => alike(members, stack));
  });
  const bundled = new Set(ofStacks.flatMap((bundle) => bundle.values));
  const loose = meetings.map(({ value }) => value).filter((value) => !bundled.has(value));
  if (loose.length <= MAX_BOXES) return ofStacks;

  const namesakes = [...groupBy(loose, ({ name }) => withoutNumbers(name, '*')).values()];
  const boxes = namesakes.flatMap((members) =>
    members.length >= MIN_NAMED_MEMBERS ? [members] : members.map((value) => [value]),
  );
  const rest = boxes.length > MAX_BOXES ? boxes.splice(MAX_BOXES / 2).flat() : [];
  return [
    ...ofStacks,
    ...boxes.filter(({ length }) => length > 1).map((members) => alike(members)),
    ...(rest.length > 0 ? [mixed(rest, `more ${side}`)] : []),
  ];
}

/** Where a value meets a stack, if it meets nothing but one member of it. */
function meetingOf(
  levels: Levels,
  side: Side,
  value: Value,
): { stack: Group; place: string } | undefined {
  const steps = levels.order.stepsAt(value.id, side);
  if (steps.length === 0) return undefined;
  const first = steps.reduce((a, b) => Math.min(a, b));
  let item = levels.itemHolding(first, undefined);
  while (isGroup(item) && item.kind !== 'stack') item = levels.itemHolding(first, item);
  if (!isGroup(item)) return undefined;

  const member = item.parts[indexHolding(item.parts, first)];
  if (!steps.every((step) => holds(member, step))) return undefined;
  const { inputs, outputs } = levels.order.operationAt(first);
  const port = value.producer === NONE ? inputs.indexOf(value.id) : outputs.indexOf(value.id);
  return { stack: item, place: `${first - member.start} ${port}` };
}
