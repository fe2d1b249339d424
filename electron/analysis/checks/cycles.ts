import type { Job } from '../../contract/job';
import { counted } from '../../contract/wording';
import { isPause } from '../../model/job';
import { NONE, type Model, type Operation, type OperationId } from '../../model/model';
import { dependenciesOf } from '../../model/traversal';
import { findingAt, namesOf, type Finding } from './finding';
import { RULES } from './rules';

export function* cycles(model: Model): Job<Finding[]> {
  const { operations } = model;
  const needs = (id: OperationId): OperationId[] =>
    mayCloseLoop(operations[id]) ? [] : dependenciesOf(model, id);

  const components = yield* cyclicComponents(operations.length, needs);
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

interface Visit {
  readonly node: number;
  /** The operation's index in the order of discovery. */
  readonly number: number;
  readonly edges: readonly number[];
  /** Where it is in the list of nodes that belong to no component yet. */
  readonly start: number;
  next: number;
}

/** The strongly connected components that hold a cycle, by Tarjan's algorithm without recursion. */
function* cyclicComponents(count: number, edgesOf: (node: number) => number[]): Job<number[][]> {
  const UNSEEN = 0;
  const DONE = count + 1;
  const lowest = new Int32Array(count);
  const open: number[] = [];
  const components: number[][] = [];
  let seen = 0;

  function enter(node: number): Visit {
    lowest[node] = ++seen;
    return { node, number: seen, edges: edgesOf(node), next: 0, start: open.push(node) - 1 };
  }

  for (let root = 0; root < count; root++) {
    if (lowest[root] !== UNSEEN) continue;
    if (isPause(seen)) yield seen / count;
    const path = [enter(root)];
    for (let step = path.at(-1); step; step = path.at(-1)) {
      const target = step.edges.at(step.next);
      if (target === undefined) {
        path.pop();
        if (lowest[step.node] < step.number) continue;
        const members = open.splice(step.start);
        for (const member of members) lowest[member] = DONE;
        if (members.length > 1 || step.edges.includes(step.node)) components.push(members);
      } else if (lowest[target] === UNSEEN) {
        if (isPause(seen)) yield seen / count;
        path.push(enter(target));
      } else {
        lowest[step.node] = Math.min(lowest[step.node], lowest[target]);
        step.next++;
      }
    }
  }
  return components;
}
