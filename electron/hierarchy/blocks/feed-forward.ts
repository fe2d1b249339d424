// MLPs, gated or not, and mixtures of them.
import type { ValueId } from '../../model/model';
import { activationEndingAt } from './activations';
import { widths, type Block, type BlockRule, type Findings } from './block';
import { CONVERSIONS, PARTS, VIEWS, anyOf, eitherWay, inOrder, type Vertex } from './dataflow';
import {
  LAYERS,
  isPlain,
  isPointwise,
  layerAfter,
  layerAt,
  layerBefore,
  type Layer,
} from './layers';

const HALVES = anyOf(VIEWS, PARTS);

/** The layer without activation that gives a value, or that it is a half of. */
function plainLayerBefore(value: ValueId, found: Findings): Layer | undefined {
  const layer = layerBefore(found.flow.origin(value, HALVES), found);
  return isPlain(layer) ? layer : undefined;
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
      // Where both come from one layer they are its halves, or else ReLU(x)·x would be a gate.
      const areHalves = PARTS.has(flow.source(b, VIEWS)?.operator);
      if (gate.product === up.product ? !areHalves : gate.outputs !== up.outputs) continue;
      const down = layerAfter(anchor, found);
      if (!isPlain(down)) continue;
      const detail = [widths(up.inputs, down.inputs), gate.activation].filter(Boolean).join(' · ');
      return {
        kind: 'gated-mlp',
        inputs: [...new Set([gate, up].map(({ input }) => flow.origin(input)))],
        last: down.last,
        describe: () => ({ detail, width: up.inputs }),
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

/** A layer, and the pointwise ones that follow it for as long as an activation lies between. */
function chainFrom(first: Layer, found: Findings): Layer[] {
  const chain = [first];
  for (const layer of chain) {
    const next = leadsOn(layer) ? layerAfter(layer.last, found) : undefined;
    if (next && isPointwise(next)) chain.push(next);
  }
  return chain;
}

export const mlp: BlockRule = {
  anchors: LAYERS,
  match(anchor, found) {
    const first = layerAt(anchor, found);
    if (!leadsOn(first) || !((first.outputs ?? NaN) >= (first.inputs ?? NaN))) return undefined;
    // It must not be the end of a longer chain that narrows first.
    const before = layerBefore(first.input, found);
    if (leadsOn(before) && layerAfter(before.last, found)?.product === anchor) return undefined;

    const chain = chainFrom(first, found);
    if (chain.length < 2) return undefined;
    const last = chain[chain.length - 1];
    const returns = chain.length === 2 && last.outputs === first.inputs;
    const sizes = chain.slice(0, returns ? 1 : undefined).map(({ outputs }) => outputs);
    const detail = [widths(first.inputs, ...sizes), first.activation].filter(Boolean).join(' · ');
    return {
      kind: 'mlp',
      inputs: [found.flow.origin(first.input)],
      last: last.last,
      describe: () => ({ detail, width: first.inputs }),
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

/** The first operation through which all passes that the router and the experts give. */
function junctionOf(router: Vertex, experts: readonly Block[]): Vertex | undefined {
  if (experts.length < 2) return undefined;
  const starts = [router, ...experts.map(({ last }) => last)];
  const pending = inOrder(starts).reverse();
  const met = new Set(pending);
  while (pending.length > 1 && met.size < MAX_MIXTURE) {
    for (const user of pending.pop()?.users.filter((each) => !met.has(each)) ?? []) {
      met.add(user);
      pending.splice(pending.findLastIndex(({ step }) => step > user.step) + 1, 0, user);
    }
  }
  if (pending.length > 1) return undefined;

  // Paths that end in outputs of their own, as a detector's heads do, leave one that joins nothing.
  const joined = new Set(pending);
  for (const vertex of inOrder(met).reverse()) {
    if (vertex.users.some((user) => joined.has(user))) joined.add(vertex);
  }
  return starts.every((start) => joined.has(start)) ? pending[0] : undefined;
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
    const junction = isFused ? anchor : junctionOf(anchor, expertsOf(x, found));
    if (!junction) return undefined;
    const chosen = anchor.scalar('k');
    const detail = router.outputs && `${chosen ? `${chosen} of ` : ''}${router.outputs} experts`;
    return {
      kind: 'moe',
      inputs: [x],
      last: flow.end(junction, anyOf(CONVERSIONS, 'reduceSum')),
      describe: () => ({ detail: detail || undefined, width: router.inputs }),
    };
  },
};
