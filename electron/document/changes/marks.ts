import { AFTER, BEFORE } from '../../analysis/diff/both';
import type { Comparison } from '../../analysis/diff/comparison';
import type { Merger } from '../../analysis/diff/merge';
import type { Categories } from '../../analysis/measure';
import { CHANGES_MEASURE, CHANGE_SIGNS } from '../../contract/changes-api';
import { Hierarchy } from '../../hierarchy/hierarchy';
import { leafCount } from '../../model/leaves';
import type { OperationId } from '../../model/model';
import type { MeasureSet } from '../measures/measures';

const NAMES = ['added', 'removed', 'changed'] as const;
const [ADDED, REMOVED, CHANGED] = NAMES.keys();
const UNCHANGED = -1;

export function changeMeasures(comparison: Comparison, merger: Merger): MeasureSet {
  return { title: 'Changes', measures: { [CHANGES_MEASURE]: changeMarks(comparison, merger) } };
}

/** What became of each operation of the merged model. */
function changeMarks(comparison: Comparison, merger: Merger): Categories {
  const { visibility } = Hierarchy.of(merger.model);
  const { operations, values } = merger.model;
  const marks = new Int32Array(leafCount(merger.model)).fill(UNCHANGED);
  const categories = {
    kind: 'categories',
    title: 'Changes',
    names: NAMES,
    signs: NAMES.map((name) => CHANGE_SIGNS[name]),
    byOperation: marks,
  } as const;
  if (merger.model.isWeightsOnly) {
    for (const { values } of comparison.changedWeights) marks[values[AFTER].id] = CHANGED;
    for (const { id } of comparison.weights.loose[AFTER]) marks[id] = ADDED;
    for (const { id } of comparison.weights.loose[BEFORE])
      marks[merger.elementFor({ kind: 'value', id }).id] = REMOVED;
    return categories;
  }

  for (const edit of comparison.edits) if (edit.isOwn) marks[edit.operations[AFTER].id] = CHANGED;
  for (const pair of comparison.changedWeights) {
    const users = comparison.pairing.sides[AFTER].usersOf(pair.values[AFTER]);
    for (const id of users) marks[id] = CHANGED;
  }
  for (const { id } of comparison.areRelated ? comparison.unpaired[AFTER] : []) marks[id] = ADDED;
  marks.fill(REMOVED, comparison.models[AFTER].operations.length);

  // What is tucked away has no box, so those that it is written in show that something differs.
  const isTucked = (id: OperationId): boolean => !visibility.isDrawn(id);
  const tucked = new Set([...marks.keys()].filter((id) => marks[id] !== UNCHANGED && isTucked(id)));
  const holders = new Set<OperationId>();
  for (const id of tucked) {
    for (const user of operations[id].outputs.flatMap((output) => values[output]?.users ?? [])) {
      (isTucked(user) ? tucked : holders).add(user);
    }
  }
  const implied = new Set([...holders].filter((id) => marks[id] === UNCHANGED));

  const { inputs } = comparison.pairing;
  const later = comparison.models[AFTER];
  const byValue = new Map<number, number>();
  for (const id of comparison.areRelated ? merger.model.graphs.flatMap((g) => g.inputs) : []) {
    if (id >= later.values.length) byValue.set(id, REMOVED);
    else if (!inputs.has(AFTER, id)) byValue.set(id, ADDED);
  }
  return {
    ...categories,
    byValue,
    implied: { category: CHANGED, operations: implied },
  };
}
