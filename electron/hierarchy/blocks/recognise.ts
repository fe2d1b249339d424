// Finds standard blocks in the wiring. Each rule sees what the earlier ones have found.
import type { BlockKind } from '../../contract/block-kind';
import { addTo } from '../../model/group-by';
import type { ValueId } from '../../model/model';
import { spelledActivation } from './activations';
import { attention } from './attention';
import { MAIN_KINDS, type Block, type BlockRule, type Findings, type Match } from './block';
import { crossStagePartial, inception, pyramidPooling } from './branches';
import { invertedResidual, residual, separable, squeezeExcite } from './convolutional';
import {
  CONVERSIONS,
  PARTS,
  VIEWS,
  anyOf,
  inOrder,
  type Dataflow,
  type Operators,
  type Vertex,
} from './dataflow';
import { embedding } from './embedding';
import { gatedMlp, mixtureOfExperts, mlp } from './feed-forward';
import { convolution, linear } from './layers';
import { normalization } from './norms';
import { rotary } from './rotary';

const RULES: readonly BlockRule[] = [
  spelledActivation,
  normalization,
  rotary,
  attention,
  squeezeExcite,
  gatedMlp,
  mlp,
  convolution,
  invertedResidual,
  residual,
  pyramidPooling,
  crossStagePartial,
  inception,
  separable,
  mixtureOfExperts,
  linear,
  embedding,
];

/** In a graph of up to this many operations, a layer's bias and activation have boxes of their own. */
const TINY_GRAPH = 12;
const LAYER_RULES = [convolution, linear, embedding];

/** A block takes in such operations before it, if they serve nothing else. */
const PREPARATIONS = anyOf(VIEWS, PARTS, 'expand');
/** Exporters write a dropout that is switched off as an identity. */
const DROPOUTS = anyOf('dropout', 'identity');
const NEVER_WIDENED: readonly BlockKind[] = ['activation', 'linear', 'embedding'];

/** Whether a block may take in a conversion or a view beside one of its steps. */
type MayJoin = (step: number, member: number) => boolean;

/** The outermost blocks among some steps, in order. */
export function findBlocks(
  flow: Dataflow,
  steps: Iterable<number>,
  mayJoin: MayJoin = () => true,
): Block[] {
  const vertices = Array.from(steps, (step) => flow.at(step));
  const finder = new Finder(flow, new Set(vertices));
  const isTiny = flow.order.size <= TINY_GRAPH;
  for (const rule of isTiny ? RULES.filter((each) => !LAYER_RULES.includes(each)) : RULES) {
    for (const vertex of vertices) {
      if (!rule.anchors.has(vertex.operator)) continue;
      // Larger blocks are made of convolutions; an operation in any other block is spoken for.
      if ((finder.blockAround(vertex)?.kind ?? 'convolution') !== 'convolution') continue;
      const match = rule.match(vertex, finder);
      if (match) finder.add(match);
    }
  }
  const outermost = new Set(vertices.flatMap((vertex) => finder.blockAround(vertex) ?? []));
  return [...outermost].map((block) => finder.widened(block, mayJoin));
}

class Finder implements Findings {
  private readonly outermost = new Map<Vertex | undefined, Block>();
  private readonly innermost = new Map<Vertex | undefined, Block>();
  private readonly byLast = new Map<Vertex | undefined, Block[]>();

  constructor(
    readonly flow: Dataflow,
    private readonly region: ReadonlySet<Vertex>,
  ) {}

  blockAround(vertex: Vertex | undefined): Block | undefined {
    return this.outermost.get(vertex);
  }

  innermostAround(vertex: Vertex | undefined): Block | undefined {
    return this.innermost.get(vertex);
  }

  blockEndingAt(vertex: Vertex | undefined, ...kinds: BlockKind[]): Block | undefined {
    return this.byLast.get(vertex)?.find(({ kind }) => kinds.includes(kind));
  }

  /** A match is dropped if it would cut an earlier block, or leave the region. */
  add(match: Match): void {
    const members = this.between(match.inputs, match.last);
    if (!NEVER_WIDENED.includes(match.kind)) this.dropLeadingDropouts(members);
    const inner = [...new Set([...members].flatMap((vertex) => this.blockAround(vertex) ?? []))];
    const isWhole = inner.every((block) => block.members.every((vertex) => members.has(vertex)));
    if (members.size === 0 || !isWhole || ![...members].every((vertex) => this.region.has(vertex)))
      return;
    // A layer's title names its activation, which needs no frame of its own.
    const isLayer = match.kind === 'convolution' || match.kind === 'linear';
    const block = { ...match, members: inOrder(members), inner: isLayer ? [] : inner };
    for (const vertex of members) {
      this.outermost.set(vertex, block);
      if (!this.innermost.has(vertex)) this.innermost.set(vertex, block);
    }
    addTo(this.byLast, match.last, block);
  }

  /** A dropout ends the block before it. In this one, it would set it apart from its likes. */
  private dropLeadingDropouts(members: Set<Vertex>): void {
    for (const vertex of inOrder(members)) {
      const source = this.flow.producerOf(vertex.inputs.at(0));
      const isLeading = !source || !members.has(source);
      if (isLeading && DROPOUTS.has(vertex.operator)) members.delete(vertex);
    }
  }

  /** A block with the conversions and views around it that would be boxes of their own. */
  widened(block: Block, mayJoin: MayJoin): Block {
    if (block.members.length === 1 || NEVER_WIDENED.includes(block.kind)) return block;
    const { flow } = this;
    const members = new Set(block.members);
    const mayTake = (vertex: Vertex, operators: Operators): boolean =>
      operators.has(vertex.operator) &&
      vertex.inputs.length === 1 &&
      vertex.users.length > 0 &&
      this.region.has(vertex) &&
      !this.blockAround(vertex) &&
      mayJoin(vertex.step, block.last.step);
    const take = (vertex: Vertex): void => {
      members.add(vertex);
      this.outermost.set(vertex, block);
    };

    // A set's iterator also visits what is added on the way.
    for (const member of members) {
      for (const source of member.inputs.flatMap((input) => flow.producerOf(input) ?? [])) {
        const onlyServes = source.users.every((user) => members.has(user));
        if (onlyServes && mayTake(source, PREPARATIONS)) take(source);
      }
    }
    const trailing = MAIN_KINDS.includes(block.kind) ? VIEWS : CONVERSIONS;
    let next = flow.onlyUser(block.last);
    for (; next && mayTake(next, trailing); next = flow.onlyUser(next)) take(next);
    return { ...block, members: inOrder(members) };
  }

  /** The operations that read the inputs, directly or not, and that the last one needs. */
  private between(inputs: readonly ValueId[], last: Vertex): Set<Vertex> {
    const { flow } = this;
    const starts = inputs.flatMap((input) => flow.readersOf(input));
    const earliest = starts.reduce((least, { step }) => Math.min(least, step), last.step);
    const ancestors = new Set([last]);
    for (const vertex of ancestors) {
      for (const value of vertex.reads) {
        const producer = inputs.includes(value) ? undefined : flow.producerOf(value);
        if (producer && producer.step >= earliest) ancestors.add(producer);
      }
      if (vertex.lastWrite && vertex.lastWrite.step >= earliest) ancestors.add(vertex.lastWrite);
    }
    const members = new Set(starts.filter((vertex) => ancestors.has(vertex)));
    for (const vertex of members)
      for (const user of vertex.users) if (ancestors.has(user)) members.add(user);

    // A conversion of an input that others read too, such as a skip connection, stays outside.
    for (const vertex of inOrder(members).reverse()) {
      const isShared = vertex.users.some((user) => !members.has(user));
      const [input] = vertex.inputs;
      if (
        vertex !== last &&
        isShared &&
        VIEWS.has(vertex.operator) &&
        inputs.some((each) => flow.isSame(each, input, VIEWS))
      )
        members.delete(vertex);
    }
    return members;
  }
}
