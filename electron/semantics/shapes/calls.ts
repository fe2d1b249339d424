import type { AttributeValue } from '../../model/attribute';
import type { Job } from '../../model/job';
import type { Graph, GraphId, Model } from '../../model/model';
import { latestUnknown } from '../../model/sizes/expression';
import { formatType } from '../../model/value-type';
import { Constant } from '../constants';
import { ABSENT, forgetAfter, joinFacts, keyOf, type Fact } from '../facts';
import type { Node } from '../node';
import { Frame, type Outcome } from './frame';

/** Graphs inside one another. Real models stay far below it, and the stack holds far more. */
const MAX_DEPTH = 200;

/** What following a call needs of the walker. */
interface Runner {
  readonly model: Model;
  readonly depth: number;
  readonly isOverBudget: boolean;
  run(graph: Graph, passed: readonly Fact[], frame: Frame, isDoubted: boolean): Job<Outcome>;
}

interface Call {
  readonly frame: Frame;
  readonly outcome: Outcome;
}

/** What a running function is so far known to return, and the arguments of its calls to itself. */
interface Recursion {
  readonly results: readonly Fact[];
  readonly calls: (readonly Fact[])[];
}

/** Follows calls into functions, once for each different set of arguments. */
export class Calls {
  /** Functions with a call that was not followed, of whose arguments nothing is known. */
  readonly skipped = new Set<GraphId>();
  private readonly running = new Map<GraphId, Recursion>();
  private readonly known = new Map<string, Call>();

  constructor(private readonly walker: Runner) {}

  *follow(node: Node, caller: Frame, isDoubted: boolean, passed = argumentsOf(node)): Job<Outcome> {
    const { id, callee, operator } = node.operation;
    const graph = this.walker.model.graphs[callee];
    const given = node.site.attributes;
    const attributes = given.map(({ name, value }) => [name, valueKey(value)]);
    const key = JSON.stringify([callee, isDoubted, passed.map(keyOf), attributes]);

    let call = this.known.get(key);
    if (!call) {
      caller.calls.delete(id);
      if (this.walker.depth > MAX_DEPTH || this.walker.isOverBudget) {
        this.skipped.add(callee);
        return { outputs: [], conflicts: [] };
      }
      const recursion = this.running.get(callee);
      recursion?.calls.push(passed);
      if (recursion) return { outputs: recursion.results, conflicts: [] };

      const newFrame = (): Frame => new Frame([...given, ...operator.defaults], caller);
      call = yield* this.settle(graph, passed, newFrame, isDoubted);
      if (!call.frame.isClosure && !this.isUnsettled) this.known.set(key, call);
    }
    caller.calls.set(id, call.frame);
    return call.outcome;
  }

  /** Some function has called itself, and what it returns may yet change. */
  private get isUnsettled(): boolean {
    return [...this.running.values()].some(({ calls }) => calls.length > 0);
  }

  /** A function that calls itself is a loop: it is walked until a round changes nothing. */
  private *settle(
    graph: Graph,
    passed: readonly Fact[],
    newFrame: () => Frame,
    isDoubted: boolean,
  ): Job<Call> {
    const serial = latestUnknown();
    const widen = (facts: readonly Fact[], others: readonly Fact[]): Fact[] =>
      facts.map((fact, i) => joinFacts(fact, forgetAfter(serial, others[i])));
    let [inputs, results] = [passed, graph.outputs.map(() => ABSENT)];
    for (;;) {
      const [frame, calls]: [Frame, Recursion['calls']] = [newFrame(), []];
      this.running.set(graph.id, { results, calls });
      const { outputs, conflicts } = yield* this.walker.run(graph, inputs, frame, isDoubted);
      this.running.delete(graph.id);

      const before = [...inputs, ...results];
      [inputs, results] = [calls.reduce(widen, inputs), widen(results, outputs)];
      const isSettled =
        calls.length === 0 ||
        [...inputs, ...results].every((fact, i) => keyOf(fact) === keyOf(before[i]));
      if (!isSettled) continue;
      const returned = results.map((fact) =>
        fact === ABSENT && !this.isUnsettled ? undefined : fact,
      );
      return { frame, outcome: { outputs: returned, conflicts } };
    }
  }
}

function argumentsOf(node: Node): readonly Fact[] {
  const { inputs } = node.site.model.graphs[node.operation.callee];
  return node.shared?.inputs('values') ?? inputs.map((_, input) => node.factAt(input));
}

function valueKey(value: AttributeValue): unknown {
  if (Array.isArray(value)) return value.map(valueKey);
  if (typeof value !== 'object') return `${typeof value} ${value}`;
  if (value.kind === 'tensor') return keyOf(new Constant(value.tensor));
  return value.kind === 'type' ? formatType(value.type) : value.kind;
}
