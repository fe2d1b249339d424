// The networks in a branch or a loop take and give blobs by name, each only those that it touches.
import type { Job } from '../../../model/job';
import type { Graph, Model, ValueId } from '../../../model/model';
import { max } from '../../../model/sizes/comparison';
import type { Size } from '../../../model/sizes/expression';
import { known } from '../../../semantics/errors';
import { joinFacts, type Fact } from '../../../semantics/facts';
import type { ControlRule, Node } from '../../../semantics/node';
import { asConditional, type Outcome, type Subgraphs } from '../../../semantics/shapes/frame';
import { repeat } from '../../../semantics/shapes/repetition';

type Blobs = Map<string, Fact>;

const namesOf = ({ site }: Node, ids: readonly ValueId[]): string[] =>
  ids.map((id) => site.model.values[id].name);

/** What the blobs that the layer may write were before it. */
function blobsBefore(node: Node): Blobs {
  const positions = node.find('before').map(Number);
  const names = namesOf(node, node.operation.inputs);
  return new Map(positions.map((position) => [names[position], node.factAt(position)]));
}

/** Walks a network, and notes in `blobs` what it writes. */
function* run(node: Node, subgraphs: Subgraphs, graph: Graph, blobs: Blobs): Job<Outcome> {
  const inputs = namesOf(node, graph.inputs).map((name) => blobs.get(name));
  const outcome = yield* subgraphs.walk(graph, inputs);
  namesOf(node, graph.outputs).forEach((name, i) => blobs.set(name, outcome.outputs[i]));
  return outcome;
}

export const branch: ControlRule = function* (node, subgraphs) {
  const sides = [];
  for (const name of ['ifBranch', 'elseBranch']) {
    const [graph, blobs] = [subgraphs.all.find((each) => each.name === name), blobsBefore(node)];
    const conflicts = graph ? (yield* run(node, subgraphs, graph, blobs)).conflicts : [];
    sides.push({ graph, blobs, conflicts });
  }
  const condition = node.scalar('input');
  const taken = typeof condition === 'number' ? sides[condition ? 0 : 1] : undefined;
  const possible = taken ? [taken] : sides;
  const outputs = namesOf(node, node.operation.outputs).map((name) => {
    const facts = possible
      .filter(({ blobs }) => blobs.has(name))
      .map(({ blobs }) => blobs.get(name));
    return facts.length > 0 ? facts.reduce(joinFacts) : undefined;
  });
  const conflicts = possible.flatMap((side) => side.conflicts);
  return {
    outputs,
    conflicts: taken ? conflicts : asConditional(conflicts),
    taken: taken?.graph?.id,
  };
};

export const loop: ControlRule = function* (node, subgraphs) {
  const before = blobsBefore(node);
  const [carried, results] = [[...before.keys()], namesOf(node, node.operation.outputs)];
  const written = [...carried, ...results.filter((name) => !before.has(name))];

  /** One iteration runs the condition's network and then the body. */
  function* iterate(_: Graph, state: readonly Fact[]): Job<Outcome> {
    const blobs = new Map(carried.map((name, i) => [name, state[i]]));
    const conflicts = [];
    for (const graph of subgraphs.all) {
      conflicts.push(...(yield* run(node, subgraphs, graph, blobs)).conflicts);
    }
    return { outputs: written.map((name) => blobs.get(name)), conflicts };
  }
  const body = known(subgraphs.all.at(-1));
  const first = [...before.values()];
  const result = yield* repeat({ ...subgraphs, walk: iterate }, body, first, (state) => [...state]);

  const iterations = iterationsOf(node, subgraphs);
  const after = [...result.stateAfter(iterations), ...result.perStep];
  return {
    outputs: results.map((name) => after[written.indexOf(name)]),
    conflicts: iterations ? result.conflicts : asConditional(result.conflicts),
    iterations,
  };
};

function iterationsOf(node: Node, { all }: Subgraphs): Size {
  const isCounted = all.every(
    (graph) => graph.name === 'bodyNetwork' && !jumps(node.site.model, graph),
  );
  return isCounted ? max(known(node.shared).scalar('limit'), 0) : null;
}

/** Whether a body may end its loop, or an iteration, early. */
function jumps(model: Model, { operations }: Graph): boolean {
  return operations.some((id) => {
    const { operator, subgraphs } = model.operations[id];
    if (operator.name !== 'branch') return ['loopBreak', 'loopContinue'].includes(operator.name);
    return subgraphs.some((graph) => jumps(model, model.graphs[graph]));
  });
}
