import type { Job } from '../../contract/job';
import { counted } from '../../contract/wording';
import { stronglyConnected } from '../../model/depth-first';
import { subJob } from '../../model/job';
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
  const isCyclic = ([first, second]: number[]): boolean =>
    second !== undefined || needs.of(first).includes(first);
  const components = yield* subJob(stronglyConnected(needs, isCyclic), 0.5, 1);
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
