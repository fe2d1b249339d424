import type { Job } from '../../../model/job';
import { NONE, type Graph, type ValueId } from '../../../model/model';
import { known } from '../../../semantics/errors';
import { joinFacts, tensor, type Fact } from '../../../semantics/facts';
import type { Rules } from '../../../semantics/mapping';
import type { ControlRule, Node } from '../../../semantics/node';
import { asConditional, type Outcome, type Subgraphs } from '../../../semantics/shapes/frame';
import { repeat } from '../../../semantics/shapes/repetition';
import type { LoopOf } from '../loops';

/** The position of the value that is of the same variable, or -1. */
function namesakeIn(ids: readonly ValueId[], id: ValueId, { site }: Node): number {
  const { values } = site.model;
  return ids.findIndex((each) => values[each]?.name === values[id].name);
}

export function whileLoop(loopOf: LoopOf): ControlRule {
  return function* (node, subgraphs) {
    const { operation, site } = node;
    const body = known(subgraphs.all.at(0));
    const { carried } = loopOf(site.model, operation, body);

    /** Gives the state first, in the order of the body's inputs, and then all its outputs. */
    function* walk(graph: Graph, state: readonly Fact[]): Job<Outcome> {
      const { outputs, conflicts } = yield* subgraphs.walk(graph, state);
      const after = carried.map(({ next }) => outputs[graph.outputs.indexOf(next)]);
      return { outputs: [...after, ...outputs], conflicts };
    }
    const first = carried.map(({ initial }) =>
      initial === NONE ? undefined : site.factOf(initial),
    );
    const { invariant, perStep, conflicts } = yield* repeat(
      { ...subgraphs, walk },
      body,
      first,
      (state) => [...state],
    );

    function resultOf(id: ValueId): Fact {
      const state = invariant[namesakeIn(body.inputs, id, node)];
      const last = perStep[namesakeIn(body.outputs, id, node)];
      return state ?? (last?.kind === 'tensor' ? tensor(last.elementType, last.shape) : last);
    }
    return {
      outputs: operation.inputNames ? operation.outputs.map(resultOf) : invariant,
      conflicts: node.scalar(0) === 1 ? conflicts : asConditional(conflicts),
    };
  };
}

/** Where the block is skipped, its variables keep what they held, if anything. */
export function* conditionalBlock(node: Node, subgraphs: Subgraphs): Job<Outcome> {
  const body = known(subgraphs.all.at(0));
  const { inputs, outputs: results } = node.operation;
  const { outputs, conflicts } = yield* subgraphs.walk(body, []);
  const condition = node.flag('is_scalar_condition', true) ? node.scalar(0) : null;
  function resultOf(id: ValueId): Fact {
    const written = outputs[namesakeIn(body.outputs, id, node)];
    const earlier = namesakeIn(inputs, id, node);
    if (earlier < 0 || condition === 1) return written;
    return condition === 0 ? node.factAt(earlier) : joinFacts(node.factAt(earlier), written);
  }
  const possible = condition === 0 ? [] : asConditional(conflicts);
  return { outputs: results.map(resultOf), conflicts: condition === 1 ? conflicts : possible };
}

function selectInput(node: Node): Fact {
  const [mask, choices] = node.has('Mask') ? ['Mask', 'X'] : ['mask', 'x'];
  const [index, facts] = [node.scalar(mask), node.inputs(choices)];
  return typeof index === 'number' ? facts[index] : facts.reduce(joinFacts, facts[0]);
}

export const CHOICES: Rules = { select_input: selectInput };
