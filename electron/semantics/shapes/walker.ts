import { resolveReferences } from '../../model/attribute';
import { allReadBy } from '../../model/captures';
import { isPause, type Job } from '../../model/job';
import { NONE } from '../../model/model';
import type { Graph, Model, Operation, OperationId, ValueId } from '../../model/model';
import type { Bindings } from '../../model/sizes/bindings';
import { latestUnknown } from '../../model/sizes/expression';
import type { Conflict } from '../../model/typing';
import { formatType } from '../../model/value-type';
import { Constants } from '../constants';
import { ABSENT, forgetAfter, joinFacts, keyOf, type Fact } from '../facts';
import { Node } from '../node';
import { applyRule, failure, withFreshSymbols } from './apply';
import { Calls } from './calls';
import { Constraints } from './constraints';
import { onePerOperation, type Frame, type Outcome, type Subgraphs } from './frame';
import { functionsReadBy, runsGraphs } from './functions';
import { Routes, type Stage } from './routes';
import { controlRuleFor } from './rules/control';
import { StoredTypes, contradiction, toType } from './stored';

/** A rule takes several times as long as the steps of most jobs. */
const RULES_BETWEEN_PAUSES = 256;

/** Nested loops and calls can multiply the work without end. Past this, less is asked of them. */
const SPARE_STEPS = 30_000;
const STEPS_AN_OPERATION = 30;

/** Goes through graphs in running order, and notes in a frame what is known of their values. */
export class Walker {
  readonly stored: StoredTypes;
  readonly calls: Calls;
  readonly constraints = new Constraints();
  /** How many graphs are open, one inside the other. */
  depth = 0;
  private readonly constants: Constants;
  private steps = 0;
  private optionalGraphs = 0;

  /** `rule` gives the results of an operation that runs no graph. */
  constructor(
    readonly model: Model,
    private readonly bindings: Bindings,
    private readonly rule: (node: Node) => Outcome = applyRule,
  ) {
    this.stored = new StoredTypes(model, bindings);
    this.calls = new Calls(this);
    this.constants = new Constants(model);
  }

  get isOverBudget(): boolean {
    return this.steps > SPARE_STEPS + STEPS_AN_OPERATION * this.model.operations.length;
  }

  private get progress(): number {
    return Math.min(this.steps / (this.model.operations.length || 1), 1);
  }

  /** An input of which the caller knows not even the rank has its stored type. */
  *walk(graph: Graph, inputs: readonly Fact[], frame: Frame, isDoubted = false): Job<Outcome> {
    const { values } = this.model;
    graph.inputs.forEach((id, position) => {
      const given = inputs[position];
      const isBlank = !given || (given.kind === 'tensor' && !given.shape);
      const fact = this.stored.complete(given, values[id].type, isBlank && !isDoubted);
      frame.facts.set(id, withFreshSymbols(fact));
      if (isDoubted) frame.doubted.add(id);
    });

    this.depth++;
    const routes = new Routes(this.model, graph.id);
    const conflicts: Conflict[] = [];
    for (const stage of routes.stages) {
      for (const conflict of yield* this.settle(stage, routes, frame)) conflicts.push(conflict);
    }
    this.depth--;
    const outputs = graph.outputs.map((id) => this.factOf(id, frame));
    return { outputs, conflicts: onePerOperation(conflicts) };
  }

  /** Walks a graph with what its caller passes, and gives what that gets back. */
  *run(graph: Graph, passed: readonly Fact[], frame: Frame, isDoubted: boolean): Job<Outcome> {
    const ports = this.model.typeRules?.portsOf?.(graph.id);
    if (!ports) return yield* this.walk(graph, passed, frame, isDoubted);
    const inputs = graph.inputs.map((id) => passed[ports.inputs.indexOf(id)]);
    const { conflicts } = yield* this.walk(graph, inputs, frame, isDoubted);
    return { outputs: ports.outputs.map((id) => this.factOf(id, frame)), conflicts };
  }

  /** Does the walk of a graph that a run need not get to, or may get to with other sizes. */
  *optionally(walk: Job<Outcome>): Job<Outcome> {
    this.optionalGraphs++;
    const outcome = yield* walk;
    this.optionalGraphs--;
    return outcome;
  }

  /** Gives up what a pass changes of the back edges' facts, until a pass changes nothing. */
  private *settle(stage: Stage, routes: Routes, frame: Frame): Job<Conflict[]> {
    const { operations, backEdges } = stage;
    const serial = latestUnknown();
    let carried = backEdges.map(() => ABSENT);
    routes.enter(stage);
    for (;;) {
      backEdges.forEach((id, i) => frame.facts.set(id, carried[i]));
      const conflicts = yield* this.pass(operations, routes, frame);
      const wider = backEdges.map((id, i) =>
        joinFacts(
          carried[i],
          routes.isDead(id) ? ABSENT : forgetAfter(serial, frame.facts.get(id)),
        ),
      );
      if (wider.every((fact, i) => keyOf(fact) === keyOf(carried[i]))) return conflicts;
      carried = this.isOverBudget ? backEdges.map(() => undefined) : wider;
    }
  }

  private *pass(operations: readonly OperationId[], routes: Routes, frame: Frame): Job<Conflict[]> {
    const conflicts: Conflict[] = [];
    for (const id of operations) {
      const operation = this.model.operations[id];
      const node = this.nodeOf(operation, frame, routes);
      routes.visit(node);
      const readsDoubted = this.readsDoubted(operation, frame);
      const isOptional = Number(routes.isOptional(operation));
      this.optionalGraphs += isOptional;
      const outcome = runsGraphs(this.model, operation)
        ? yield* this.enter(node, frame, readsDoubted)
        : this.apply(node);
      this.optionalGraphs -= isOptional;
      const found = this.record(operation, outcome, frame, readsDoubted);
      for (const conflict of routes.weigh(operation, found)) conflicts.push(conflict);
      if (isPause(++this.steps, RULES_BETWEEN_PAUSES)) yield this.progress;
    }
    return conflicts;
  }

  private factOf(id: ValueId, frame: Frame): Fact {
    if (id === NONE) return ABSENT;
    const value = this.model.values[id];
    return (
      this.constants.of(value) ??
      frame.factOf(id) ??
      this.stored.complete(undefined, value.type, value.origin === 'weight')
    );
  }

  private nodeOf(operation: Operation, frame: Frame, routes?: Routes): Node {
    const attributes = resolveReferences(operation.attributes, frame.given);
    const factOf = (id: ValueId): Fact =>
      routes?.withholds(id, operation) ? ABSENT : this.factOf(id, frame);
    return new Node({ model: this.model, operation, attributes, factOf });
  }

  private readsDoubted(operation: Operation, frame: Frame): boolean {
    return frame.hasDoubts && allReadBy(this.model, operation).some((id) => frame.doubts(id));
  }

  /** The reader has given most Constants their tensor already. */
  private apply(node: Node): Outcome {
    const isStored = this.model.values[node.operation.outputs[0]]?.tensor !== undefined;
    if (isStored) return { outputs: [], conflicts: [] };
    const alwaysRuns = this.optionalGraphs === 0;
    return this.constraints.during(node.operation.id, alwaysRuns, () => this.rule(node));
  }

  private *enter(node: Node, frame: Frame, isDoubted: boolean): Job<Outcome> {
    const { operation } = node;
    const functions = functionsReadBy(this.model, operation);
    const graphs = [...operation.subgraphs.map((id) => this.model.graphs[id]), ...functions.keys()];
    const unvisited = new Set(graphs);
    const subgraphs: Subgraphs = {
      all: graphs,
      declaredInput: (graph, position) => this.model.values[graph.inputs[position]]?.type,
      isOverBudget: () => this.isOverBudget,
      walk: (graph, inputs) => {
        unvisited.delete(graph);
        const standIn = functions.get(graph);
        return this.optionally(
          standIn
            ? this.calls.follow(this.nodeOf(standIn, frame), frame, isDoubted, inputs)
            : this.run(graph, inputs, frame, isDoubted),
        );
      },
    };

    let outcome: Outcome;
    const rule = controlRuleFor(node);
    try {
      if (operation.callee !== NONE) outcome = yield* this.calls.follow(node, frame, isDoubted);
      else outcome = rule ? yield* rule(subgraphs) : applyRule(node);
    } catch (error) {
      outcome = failure(node, error);
    }
    frame.taken.set(operation.id, functions.size > 0 ? undefined : outcome.taken);
    if (rule) frame.iterations.set(operation.id, outcome.iterations);
    // Where no rule says what a subgraph is given, its stored input types do.
    for (const graph of unvisited) {
      const { conflicts } = yield* subgraphs.walk(graph, []);
      outcome = { ...outcome, conflicts: [...outcome.conflicts, ...conflicts] };
    }
    return outcome;
  }

  /** Notes the outputs, and gives the outcome's conflicts with those of the stored types. */
  private record(
    operation: Operation,
    { outputs, conflicts }: Outcome,
    frame: Frame,
    readsDoubted: boolean,
  ): readonly Conflict[] {
    let found = conflicts;
    const isDoubted = readsDoubted || conflicts.length > 0;
    operation.outputs.forEach((id, position) => {
      if (id === NONE || this.model.values[id].tensor) return;
      const value = this.model.values[id];
      const { type } = value;
      const fact = outputs[position];
      const kind = contradiction(fact, type);
      // With the user's sizes in place of the file's, a stored shape is stale rather than wrong.
      if (kind && !isDoubted && (kind === 'type' || this.bindings.isEmpty)) {
        const [stored, given] = [type, toType(fact)].map((each) => formatType(each));
        const message = `“${value.name}” is stored as ${stored}, but the operation gives ${given}`;
        // ONNX Runtime overlooks stored shapes, and all that a function stores.
        const isEnforced = kind === 'type' && this.model.graphs[operation.graph].tag !== 'function';
        found = [
          ...found,
          { operation: operation.id, kind, message, isWithStoredType: true, isEnforced },
        ];
      }
      if (kind || isDoubted) frame.doubted.add(id);
      else frame.doubted.delete(id);
      frame.facts.set(id, withFreshSymbols(this.stored.complete(fact, type, !kind && !isDoubted)));
    });
    return found;
  }
}
