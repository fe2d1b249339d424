import { alertOf, amountOf, categoriesOf, severityOf, type Measure } from '../analysis/measure';
import { withMember, type View } from '../contract/picture/view';
import { isGroup, type Group, type Item } from '../hierarchy/group';
import type { Grouping } from '../hierarchy/grouping';
import type { Hierarchy } from '../hierarchy/hierarchy';
import type { Job } from '../model/job';
import type { LeafId } from '../model/leaves';
import type { Model } from '../model/model';
import { Folds } from './folds';

/**
 * The view in which each stack, open or not, shows the member that is worst by a measure. Among
 * equals it keeps the one that it has. Null if no stack turns.
 */
export function* withWorstMembers(
  hierarchy: Hierarchy,
  view: View,
  measure: Measure,
): Job<View | null> {
  const { model } = hierarchy;
  const severity = severityBy(measure, model);
  if (!severity || !view.showsGroups) return null;

  let turned = view;
  const graphs = [view.graph];
  for (const graph of graphs) {
    const grouping = hierarchy.groupingOf(graph);
    const folds = new Folds(view, grouping);
    const severityOfItem = (item: Item): number => severity(leavesOf(grouping, item));
    const pending: (Group | undefined)[] = [undefined];
    for (const group of pending) {
      yield 0;
      let items = grouping.levels.itemsOf(group);
      if (group?.kind === 'stack' && !(folds.isOpen(group) && folds.isUnrolled(group))) {
        const [severities, shown] = [items.map(severityOfItem), folds.memberOf(group)];
        const worst = severities.reduce(
          (best, each, i) => (each > severities[best] ? i : best),
          shown,
        );
        if (worst !== shown) turned = withMember(turned, folds.keyOf(group), worst);
        items = [items[worst]];
      }
      for (const item of items) {
        if (isGroup(item)) pending.push(item);
        else if (!model.isWeightsOnly)
          graphs.push(...model.operations[grouping.order.leaves[item.start]].subgraphs);
      }
    }
  }
  return turned === view ? null : turned;
}

function leavesOf(grouping: Grouping, item: Item): LeafId[] {
  return isGroup(item) ? grouping.leavesIn(item) : [grouping.order.leaves[item.start]];
}

/** Undefined for categories of which none is worse than another. */
function severityBy(measure: Measure, model: Model): ((ids: LeafId[]) => number) | undefined {
  if (measure.kind === 'amounts') {
    return (ids) => {
      const amount = amountOf(measure, ids);
      return amount === undefined ? -Infinity : severityOf(measure, amount);
    };
  }
  const alert = alertOf(measure);
  if (alert === undefined && !measure.signs) return undefined;
  return (ids) =>
    categoriesOf(measure, ids, model)
      .filter(([category]) => alert === undefined || category === alert)
      .reduce((sum, [, count]) => sum + count, 0);
}
