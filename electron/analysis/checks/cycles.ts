import type { Job } from '../../contract/job';
import { counted } from '../../contract/wording';
import { DepthFirst } from '../../model/depth-first';
import type { IdLists } from '../../model/id-lists';
import { isPause, subJob } from '../../model/job';
import { NONE, type Model, type Operation } from '../../model/model';
import { dependencyLists } from '../../model/traversal';
import { findingAt, namesOf, type Finding } from './finding';
import { RULES } from './rules';

export function* cycles(model: Model): Job<Finding[]> {
  const { operations } = model;
  const needs = yield* subJob(
    dependencyLists(model, (id) => !mayCloseLoop(operations[id])),
    0,
    0.5,
  );
  const components = yield* subJob(cyclicComponents(needs), 0.5, 1);
  return components.map((component) => {
    const members = component.sort((a, b) => a - b).map((id) => operations[id]);
    const message =
      members.length === 1
        ? `${namesOf(members)} reads its own result, so it can never run.`
        : `${counted(members.length, 'operation')} wait for one another, so none can run: ${namesOf(members)}.`;
    return findingAt(members, RULES.cycle, message);
  });
}

/** Some formats write a loop as a cycle through operators such as Merge and NextIteration. */
function mayCloseLoop({ operator, subgraphs, callee }: Operation): boolean {
  return operator.kind === 'control' && subgraphs.length === 0 && callee === NONE;
}

/** The strongly connected components that hold a cycle, by Kosaraju's two searches. */
function* cyclicComponents(edges: IdLists): Job<number[][]> {
  const count = edges.rows;
  const forwards = new DepthFirst(edges);
  for (let node = 0; node < count; node++) {
    if (isPause(node)) yield node / count / 2;
    forwards.visit(node);
  }
  const backwards = new DepthFirst(edges.inverted(count));
  const components: number[][] = [];
  for (let left = count; left > 0; left--) {
    if (isPause(left)) yield 1 - left / count / 2;
    const root = forwards.postorder[left - 1];
    backwards.visit(root);
    const members = backwards.postorder.splice(0);
    if (members.length > 1 || edges.of(root).includes(members[0])) components.push(members);
  }
  return components.reverse();
}
