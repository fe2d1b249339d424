import { counted } from '../../contract/wording';
import { NONE, type Value } from '../../model/model';
import { holds, indexHolding, isGroup, type Group } from './group';
import { nameOfRange, withoutNumbers } from './names';
import type { Outline } from './outline';

export type Side = 'input' | 'output';

/** Inputs or outputs of a graph that are drawn as one. */
export interface Bundle {
  readonly kind: 'bundle';
  readonly side: Side;
  readonly name: string;
  readonly values: readonly Value[];
  /** They are one of a sort, rather than just the rest. */
  readonly areAlike: boolean;
  /** The stack whose members have one each. */
  readonly stack: Group | undefined;
}

const MOST_BOXES = 12;
const LEAST_BY_NAME = 3;

/**
 * Bundles the values that meet a stack's members at the same place. If the side is still crowded,
 * it bundles those whose names differ only in numbers, and at last all beyond the first few.
 */
export function findBundles(outline: Outline, side: Side, values: readonly Value[]): Bundle[] {
  const bundles: Bundle[] = [];
  const loose = new Set(values);
  const isCrowded = (): boolean => bundles.length + loose.size > MOST_BOXES;
  const add = (members: Value[], name: string, areAlike: boolean, stack?: Group): void => {
    bundles.push({ kind: 'bundle', side, name, values: members, areAlike, stack });
    for (const value of members) loose.delete(value);
  };

  const meetings = new Map([...loose].map((value) => [value, meetingOf(outline, side, value)]));
  for (const members of groupBy(loose, (value) => meetings.get(value)?.place)) {
    const stack = meetings.get(members[0])?.stack;
    if (members.length > 1 && stack) add(members, commonName(members), true, stack);
  }
  if (!isCrowded()) return bundles;

  for (const members of groupBy(loose, ({ name }) => withoutNumbers(name, '*'))) {
    if (members.length >= LEAST_BY_NAME) add(members, commonName(members), true);
  }
  const rest = [...loose].slice(Math.max(1, MOST_BOXES - 1 - bundles.length));
  if (isCrowded() && rest.length > 1) add(rest, counted(rest.length, `more ${side}`), false);
  return bundles;
}

/** Where a value meets a stack, if it meets nothing but one member of it. */
function meetingOf(
  outline: Outline,
  side: Side,
  value: Value,
): { stack: Group; place: string } | undefined {
  const { levels } = outline;
  const steps = outline.stepsAt(value, side);
  if (steps.length === 0) return undefined;
  const first = steps.reduce((a, b) => Math.min(a, b));
  let item = levels.itemHolding(first, undefined);
  while (isGroup(item) && item.kind !== 'stack') item = levels.itemHolding(first, item);
  if (!isGroup(item)) return undefined;

  const member = item.parts[indexHolding(item.parts, first)];
  if (!steps.every((step) => holds(member, step))) return undefined;
  const { inputs, outputs } = levels.flow.operations[first];
  const port = value.producer === NONE ? inputs.indexOf(value.id) : outputs.indexOf(value.id);
  return { stack: item, place: `${item.start} ${first - member.start} ${port}` };
}

function commonName(values: readonly Value[]): string {
  const [first, last] = [values[0].name, values[values.length - 1].name];
  return nameOfRange(first, last);
}

function groupBy(values: Iterable<Value>, keyOf: (value: Value) => string | undefined): Value[][] {
  const groups = new Map<string, Value[]>();
  for (const value of values) {
    const key = keyOf(value);
    if (key === undefined) continue;
    const group = groups.get(key);
    if (group) group.push(value);
    else groups.set(key, [value]);
  }
  return [...groups.values()];
}
