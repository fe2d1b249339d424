import type { TargetCheck } from '../../analysis/checks/checks';
import type { Categories } from '../../analysis/measure';
import { isConstant } from '../../analysis/operator-counts';
import { releaseOf, titleOf } from '../../contract/targets';
import { leafCount, leafOf } from '../../model/leaves';
import type { Model } from '../../model/model';
import type { MeasureSet } from './measures';

/** For each target, under its own name as the id, the operations that stand in its way. */
export function targetMeasures(model: Model, checks: readonly TargetCheck[]): MeasureSet {
  const measures = checks.map((check) => [check.target, verdictOf(model, check)] as const);
  // The inspector has the findings themselves.
  return { title: 'Targets', measures: Object.fromEntries(measures), isOnlyForColours: true };
}

function verdictOf(model: Model, { target, findings }: TargetCheck): Categories {
  const byLeaf = Int32Array.from({ length: leafCount(model) }, (_, id) =>
    !model.isWeightsOnly && isConstant(model.operations[id]) ? -1 : 0,
  );
  let elsewhere = 0;
  for (const { element, others } of findings) {
    const leaves = [element, ...others].flatMap((place) => leafOf(model, place) ?? []);
    for (const leaf of leaves) byLeaf[leaf] = 1;
    if (leaves.length === 0) elsewhere++;
  }
  const isSystem = releaseOf(target) !== undefined;
  return {
    kind: 'categories',
    title: `For ${titleOf(target)}`,
    note: elsewhere > 0 ? 'The Checks tab has more, about inputs or the whole model.' : undefined,
    names: isSystem ? ['available', 'too new'] : ['nothing found', 'suspect'],
    byLeaf,
    isVerdict: true,
  };
}
