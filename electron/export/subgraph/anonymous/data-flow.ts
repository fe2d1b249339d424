import { InputError } from '../../../io/input-error';
import { referencedName, type Attribute } from '../../../model/attribute';
import { cached } from '../../../model/memoize';
import { NONE, type Graph, type Model, type Operation } from '../../../model/model';
import type { Value, ValueId } from '../../../model/model';
import type { Subgraph } from '../subgraph';

/** Calls within calls can multiply without end, as a function that calls itself does. */
const MAX_CALL_DEPTH = 100;
const MAX_STEPS = 2_000_000;

/** A value in one call of its function. */
export interface FlowValue {
  readonly value: Value;
  /** The values that it is computed or handed over from. A Shape's result has none. */
  readonly sources: FlowValue[];
  readonly targets: FlowValue[];
  /** Undefined for a value that is only handed over, into or out of a graph. */
  producer?: FlowOperation;
  /** The value depends on the elements of the subgraph's inputs, not only on their sizes. */
  isDynamic: boolean;
  /** The value depends on the size of some other. */
  followsSizes: boolean;
}

/** An operation in one call of its function. */
export interface FlowOperation {
  readonly operation: Operation;
  readonly inputs: readonly (FlowValue | undefined)[];
  /** For each attribute that refers to a caller's, the one that gives the value. */
  readonly origins: ReadonlyMap<string, Attribute>;
}

interface Call {
  readonly flowOf: (id: ValueId) => FlowValue | undefined;
  readonly attributes: ReadonlyMap<string, Attribute>;
  readonly depth: number;
}

/** A part with every call expanded, since one function may serve both sizes and data. */
export class DataFlow {
  /** All but the calls. */
  readonly operations: FlowOperation[] = [];
  /** The values by which the bodies of Loops say whether they go on. */
  readonly loopConditions: FlowValue[] = [];
  /** For each attribute by which a call passes on one of its caller's, those that give the value. */
  readonly forwarded = new Map<Attribute, Attribute[]>();
  private readonly sizes: FlowValue[] = [];
  private steps = 0;

  constructor(
    private readonly model: Model,
    part: Subgraph,
  ) {
    const call = this.newCall(new Map(), 0);
    for (const operation of part.operations) this.add(operation, call);

    const inputs = part.inputs.flatMap(({ value }) => call.flowOf(value.id) ?? []);
    for (const value of downstreamOf(inputs)) value.isDynamic = true;
    for (const value of downstreamOf(this.sizes)) value.followsSizes = true;
  }

  private add(operation: Operation, call: Call): void {
    if (++this.steps > MAX_STEPS || call.depth > MAX_CALL_DEPTH) {
      throw new InputError('its functions call one another too often to tell what they need');
    }
    const [inputs, outputs] = [operation.inputs, operation.outputs].map((ids) =>
      ids.map(call.flowOf),
    );
    const origins = new Map<string, Attribute>();
    for (const attribute of operation.attributes) {
      const reference = referencedName(attribute);
      const origin = reference === undefined ? undefined : call.attributes.get(reference);
      if (!origin) continue;
      origins.set(attribute.name, origin);
      const known = this.forwarded.get(attribute) ?? [];
      if (!known.includes(origin)) this.forwarded.set(attribute, [...known, origin]);
    }
    const added = { operation, inputs, origins };
    for (const id of operation.subgraphs)
      this.addSubgraph(this.model.graphs[id], added, outputs, call);
    if (operation.callee !== NONE) return this.addCall(added, outputs, call.depth + 1);

    this.operations.push(added);
    if (operation.subgraphs.length > 0) return;
    const { name, trait } = operation.operator;
    // A CastLike takes only the type of its second input.
    const sources = name === 'CastLike' ? inputs.slice(0, 1) : inputs;
    for (const output of outputs.filter((each) => each !== undefined)) {
      output.producer = added;
      if (trait === 'reads-shape') this.sizes.push(output);
      else for (const source of sources) link(source, output);
    }
  }

  private addCall(
    { operation, inputs, origins }: FlowOperation,
    outputs: readonly (FlowValue | undefined)[],
    depth: number,
  ): void {
    const own = operation.attributes.filter((each) => referencedName(each) === undefined);
    const named = [...operation.operator.defaults, ...own].map(
      (each) => [each.name, each] as const,
    );
    const call = this.newCall(new Map([...named, ...origins]), depth);
    const graph = this.model.graphs[operation.callee];
    graph.inputs.forEach((id, i) => link(inputs[i], call.flowOf(id)));
    for (const id of graph.operations) this.add(this.model.operations[id], call);
    graph.outputs.forEach((id, i) => link(call.flowOf(id), outputs[i]));
  }

  private addSubgraph(
    graph: Graph,
    { operation, inputs }: FlowOperation,
    outputs: readonly (FlowValue | undefined)[],
    call: Call,
  ): void {
    for (const id of graph.operations) this.add(this.model.operations[id], call);
    const [taken, given] = [graph.inputs, graph.outputs].map((ids) => ids.map(call.flowOf));
    // A Loop's body takes the step number first, and gives its condition first.
    const isLoop = operation.operator.name === 'Loop';
    const offset = isLoop ? 1 : 0;
    for (let i = offset; i < taken.length; i++) link(inputs[i], taken[i]);
    given.forEach((value, i) => link(value, outputs[i - offset]));
    if (!isLoop) return;
    given.forEach((value, i) => link(value, taken[i + 1]));
    if (given[0]) this.loopConditions.push(given[0]);
  }

  private newCall(attributes: Call['attributes'], depth: number): Call {
    const flowOf = cached((id: ValueId): FlowValue | undefined => {
      const value = this.model.values[id];
      return value && { value, sources: [], targets: [], isDynamic: false, followsSizes: false };
    });
    return { flowOf, attributes, depth };
  }
}

function downstreamOf(values: readonly FlowValue[]): Set<FlowValue> {
  const reached = new Set(values);
  // The set grows while it is gone through.
  for (const { targets } of reached) for (const target of targets) reached.add(target);
  return reached;
}

function link(source: FlowValue | undefined, target: FlowValue | undefined): void {
  if (!source || !target) return;
  source.targets.push(target);
  target.sources.push(source);
}
