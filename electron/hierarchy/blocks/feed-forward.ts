// MLPs, gated or not, and mixtures of them.
import type { ValueId } from '../../model/model';
import { activationEndingAt } from './activations';
import { widths, type Block, type BlockRule, type Findings } from './block';
import { CONVERSIONS, PARTS, VIEWS, anyOf, eitherWay, type Vertex } from './dataflow';
import { LAYERS, isPointwise, layerAfter, layerAt, layerBefore, type Layer } from './layers';

const HALVES = anyOf(VIEWS, PARTS);

/** The layer without activation that gives a value, or that it is a half of. */
function plainLayerBefore(value: ValueId, found: Findings): Layer | undefined {
  const layer = layerBefore(found.flow.origin(value, HALVES), found);
  return layer && isPointwise(layer) && !layer.activation ? layer : undefined;
}

function gateBefore(value: ValueId, found: Findings): Layer | undefined {
  const activation = activationEndingAt(found.flow.source(value, VIEWS), found);
  if (!activation) return layerBefore(value, found);
  const layer = plainLayerBefore(activation.input, found);
  return layer && { ...layer, activation: activation.title };
}

/** A sigmoid gate makes a GLU, as recurrent cells and convolution modules have it. */
const GATES = /elu|silu|swish|mish/i;

export const gatedMlp: BlockRule = {
  anchors: anyOf('mul'),
  match(anchor, found) {
    const { flow } = found;
    for (const [a, b] of eitherWay(anchor)) {
      const gate = gateBefore(a, found);
      const up = gate && GATES.test(gate.activation ?? '') ? plainLayerBefore(b, found) : undefined;
      if (!gate || !up || !isPointwise(gate) || !flow.isSame(gate.input, up.input, VIEWS)) continue;
      const down = layerAfter(anchor, found);
      if (!down || !isPointwise(down) || down.activation) continue;
      const detail = [widths(up.inputs, down.inputs), gate.activation].filter(Boolean).join(' · ');
      return {
        kind: 'gated-mlp',
        inputs: [...new Set([gate, up].map(({ input }) => flow.origin(input)))],
        last: down.last,
        describe: () => ({ title: 'Gated MLP', detail, width: up.inputs }),
      };
    }
    return undefined;
  },
};

/** Pointwise convolutions with any other activation are those of a convolutional network. */
function leadsOn(layer: Layer | undefined): layer is Layer {
  if (!layer?.activation || !isPointwise(layer)) return false;
  return layer.kernel.length === 0 || layer.activation.includes('GELU');
}

export const mlp: BlockRule = {
  anchors: LAYERS,
  match(anchor, found) {
    const first = layerAt(anchor, found);
    if (!leadsOn(first) || !((first.outputs ?? NaN) >= (first.inputs ?? NaN))) return undefined;
    // It must not be the end of a longer chain that narrows first.
    const before = layerBefore(first.input, found);
    if (leadsOn(before) && layerAfter(before.last, found)?.product === anchor) return undefined;

    const chain = [first];
    for (
      let next;
      leadsOn(chain.at(-1)) &&
      (next = layerAfter(chain[chain.length - 1].last, found)) &&
      isPointwise(next);
    ) {
      chain.push(next);
    }
    if (chain.length < 2) return undefined;
    const last = chain[chain.length - 1];
    const returns = chain.length === 2 && last.outputs === first.inputs;
    const sizes = chain.slice(0, returns ? 1 : undefined).map(({ outputs }) => outputs);
    const detail = [widths(first.inputs, ...sizes), first.activation].filter(Boolean).join(' · ');
    return {
      kind: 'mlp',
      inputs: [found.flow.origin(first.input)],
      last: last.last,
      describe: () => ({ title: 'MLP', detail, width: first.inputs }),
    };
  },
};

/** A router's scores may be normalized and biased before the best are picked. */
const isScoring = (vertex: Vertex): boolean =>
  VIEWS.has(vertex.operator) ||
  vertex.isAffine ||
  vertex.operator === 'softmax' ||
  vertex.operator === 'sigmoid';

/** The tokens of an expert may be gathered from all. */
const DISPATCH = anyOf(HALVES, 'gatherNd', 'gatherElements', 'expand', 'tile');
const MAX_DISPATCH = 8;
/** With more operations than this after the router, the experts are not joined. */
const MAX_MIXTURE = 20_000;

function expertsOf(x: ValueId, found: Findings): Block[] {
  const experts = new Set<Block>();
  let front = found.flow.readersOf(x);
  for (let depth = 0; depth < MAX_DISPATCH; depth++) {
    for (const block of front.map((vertex) => found.blockAround(vertex))) {
      if (block?.kind === 'mlp' || block?.kind === 'gated-mlp') experts.add(block);
    }
    front = [
      ...new Set(
        front
          .filter((vertex) => DISPATCH.has(vertex.operator) && !found.blockAround(vertex))
          .flatMap(({ users }) => users),
      ),
    ];
  }
  return [...experts];
}

/** The first operation through which all passes that the router and these experts give. */
function junctionOf(router: Vertex, experts: readonly Block[]): Vertex | undefined {
  const pending = [router, ...experts.map(({ last }) => last)].sort((a, b) => b.step - a.step);
  const isMet = new Set(pending);
  while (pending.length > 1 && isMet.size < MAX_MIXTURE) {
    for (const user of pending.pop()?.users.filter((each) => !isMet.has(each)) ?? []) {
      isMet.add(user);
      pending.splice(pending.findLastIndex(({ step }) => step > user.step) + 1, 0, user);
    }
  }
  return pending.length === 1 ? pending[0] : undefined;
}

/** Without its experts, a classifier's top-k would match. */
export const mixtureOfExperts: BlockRule = {
  anchors: anyOf('topK', 'mixtureOfExperts'),
  match(anchor, found) {
    const { flow } = found;
    const isFused = anchor.operator === 'mixtureOfExperts';
    const scores = anchor.input(isFused ? 'router' : 'x');
    const router =
      scores === undefined ? undefined : layerAt(flow.source(scores, isScoring), found);
    if (!router) return undefined;
    const x = flow.origin(router.input, VIEWS);
    const experts = isFused ? [] : expertsOf(x, found);
    const junction = isFused
      ? anchor
      : experts.length >= 2
        ? junctionOf(anchor, experts)
        : undefined;
    if (!junction) return undefined;
    const chosen = anchor.scalar('k');
    const detail = router.outputs && `${chosen ? `${chosen} of ` : ''}${router.outputs} experts`;
    return {
      kind: 'moe',
      inputs: [x],
      last: flow.end(junction, anyOf(CONVERSIONS, 'reduceSum')),
      describe: () => ({
        title: 'Mixture of experts',
        detail: detail || undefined,
        width: router.inputs,
      }),
    };
  },
};
