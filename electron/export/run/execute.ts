// Runs an ONNX model a piece at a time. Branches, loops and calls are followed here and not in the
// runtime, which would not show the values inside them.
import type { Execution, Failure, Visit } from '../../analysis/run/trace';
import { InputError } from '../../io/input-error';
import { checkLimit } from '../../io/limits';
import { allReadBy } from '../../model/captures';
import { subJob, type Job } from '../../model/job';
import { cached, memoized } from '../../model/memoize';
import { NONE, operationLabel } from '../../model/model';
import type { Graph, GraphId, Model, Operation, Value, ValueId } from '../../model/model';
import type { Tensor } from '../../model/tensor/tensor';
import type { Typing } from '../../model/typing';
import { shapeIn, tensorIn } from '../../model/value-type';
import { NODE_NAMES, PieceWriter, STAND_IN_NAMES, portName, type Piece, type Scope } from './piece';
import type { Program } from './protocol';
import { Runtime, RuntimeError, reasonIn } from './runtime';
import { stagesOf, type Stage } from './schedule';
import { hold, isWidened, scalar, stack, tensorOf, type HeldValue } from './tensors';

/** Far below the runtime's 4 GB: small pieces cost no time, show progress and bound the memory. */
const PIECE_BYTES = 64e6;

/** Exporters write a `while` as a loop whose trip count is the largest int32 or int64. */
const NO_TRIP_COUNT = 2 ** 31 - 1;

type Source = NonNullable<Model['source']>;

class OperationError extends Error {
  constructor(
    readonly operation: Operation,
    reason: string,
  ) {
    super(reason);
  }
}

/** `typing` has the types at the inputs' shapes. */
export function* onnxExecution(
  model: Model,
  source: Source,
  inputs: ReadonlyMap<ValueId, Tensor>,
  typing: Typing,
  pieceBytes = PIECE_BYTES,
): Job<Execution> {
  // They are read once, since their files may have changed when a value is computed again.
  const held = new Map<ValueId, HeldValue>();
  for (const [id, tensor] of inputs) held.set(id, yield* subJob(hold(tensor), 0, 0));
  const writer = new PieceWriter(model, source);
  const schedules = memoized((types: Typing) =>
    cached((graph: GraphId) => stagesOf(model, graph, types, pieceBytes)),
  );
  const scheduleOf = (graph: GraphId, types: Typing): Stage[] => schedules(types)(graph);
  return (visit) => new Executor(model, writer, scheduleOf, visit).run(held, typing);
}

class Executor {
  private readonly runtime = new Runtime();
  private readonly live = new Map<ValueId, HeldValue>();
  /** A piece's results are visited while the runtime works on the next. */
  private readonly unvisited: [ValueId, HeldValue][] = [];
  /** Inside a loop, the runtime keeps each piece for the next iteration. */
  private loopDepth = 0;

  constructor(
    private readonly model: Model,
    private readonly writer: PieceWriter,
    private readonly stagesOf: (graph: GraphId, typing: Typing) => readonly Stage[],
    private readonly visit: Visit,
  ) {}

  *run(inputs: ReadonlyMap<ValueId, HeldValue>, typing: Typing): Job<Failure | undefined> {
    let failure: Failure | undefined;
    try {
      for (const [id, held] of inputs) this.define(id, held);
      yield* this.runGraph(this.model.mainGraph, { typing, calls: [], absent: new Set() });
    } catch (error) {
      if (!(error instanceof OperationError)) throw error;
      failure = { operation: error.operation.id, reason: error.message };
    } finally {
      this.runtime.close();
    }
    yield* subJob(this.visitAll(), 1, 1);
    return failure;
  }

  private define(id: ValueId, held: HeldValue): void {
    this.live.set(id, held);
    this.unvisited.push([id, held]);
  }

  private *visitAll(): Job<void> {
    for (const [id, held] of this.unvisited.splice(0))
      yield* subJob(this.visit(id, tensorOf(this.model.values[id].name, held)), 0, 0);
  }

  private *runGraph(graph: GraphId, scope: Scope): Job<void> {
    const stages = this.stagesOf(graph, scope.typing);
    const total = stages.reduce((sum, { operations }) => sum + operations.length, 0);
    let done = 0;
    for (const { kind, operations, spent } of stages) {
      yield done / total;
      const job =
        kind === 'piece'
          ? this.runPiece(operations, scope)
          : this.follow(kind, operations[0], scope);
      yield* subJob(job, done / total, (done += operations.length) / total);
      for (const id of spent) this.live.delete(id);
    }
  }

  /** A piece that fails is split until one operation is left, so that all before that are seen. */
  private *runPiece(operations: readonly Operation[], scope: Scope): Job<void> {
    let results: [ValueId, HeldValue][];
    try {
      results = yield* this.resultsOf(operations, scope);
    } catch (error) {
      if (!(error instanceof RuntimeError || error instanceof InputError)) throw error;
      if (operations.length === 1) throw new OperationError(operations[0], this.reasonOf(error));
      const named = [...error.message.matchAll(NODE_NAMES)].map(([, id]) => Number(id));
      const suspect = operations.findIndex(({ id }) => named.includes(id));
      const cut = suspect < 0 ? operations.length >> 1 : Math.max(suspect, 1);
      yield* subJob(this.runPiece(operations.slice(0, cut), scope), 0, 0);
      return yield* subJob(this.runPiece(operations.slice(cut), scope), 0, 0);
    }
    for (const [id, held] of results) this.define(id, held);
  }

  private *resultsOf(operations: readonly Operation[], scope: Scope): Job<[ValueId, HeldValue][]> {
    const { model, runtime, writer } = this;
    const piece = this.pieceOf(operations, scope);
    const feeds = [...piece.feeds].map(
      ([id, held]) => [portName(model.values[id], held.elementType), held.carried] as const,
    );
    const key = [...scope.calls, ...operations].map(({ id }) => id).join();
    const keeps = this.loopDepth > 0;
    const write = (): Job<Program> => writer.write(piece);
    const task = { key, write, feeds: new Map(feeds), keeps };
    const outputs = yield* runtime.run(task, this.visitAll());
    return operations
      .flatMap(({ outputs: ids }) => ids.flatMap((id) => model.values[id] ?? []))
      .flatMap((value): [ValueId, HeldValue][] => {
        const expected = tensorIn(scope.typing.typeOf(value.id))?.elementType;
        const carried = outputs.get(portName(value, expected));
        if (!carried) return [];
        const elementType = expected && isWidened(expected) ? expected : carried.type;
        return [[value.id, { elementType, carried }]];
      });
  }

  /** The operations with all that they read. What could not leave the runtime is computed again. */
  private pieceOf(own: readonly Operation[], scope: Scope): Piece {
    const { model, live } = this;
    const operations = new Set(own);
    const [feeds, stored] = [new Map<ValueId, HeldValue>(), new Set<Value>()];
    // The set grows while it is gone through.
    for (const operation of operations) {
      for (const id of allReadBy(model, operation)) {
        if (id === NONE || scope.absent.has(id)) continue;
        const value = model.values[id];
        const producer: Operation | undefined = model.operations[value.producer];
        const held = live.get(id);
        if (held) feeds.set(id, held);
        else if (value.layout) stored.add(readable(value));
        else if (producer) operations.add(producer);
        else throw new InputError(`nothing defines its input “${value.name}”`);
      }
    }
    for (const { outputs } of operations) for (const id of outputs) feeds.delete(id);
    return { ...scope, operations: [...operations], feeds, stored: [...stored] };
  }

  private reasonOf(error: RuntimeError | InputError): string {
    const { operations, values } = this.model;
    if (error instanceof InputError) return error.message;
    return reasonIn(error)
      .replace(NODE_NAMES, (name, id: number) =>
        operations[id] ? operationLabel(operations[id]) : name,
      )
      .replace(STAND_IN_NAMES, (name, id: number) => values[id]?.name ?? name);
  }

  private *follow(kind: Stage['kind'], operation: Operation, scope: Scope): Job<void> {
    try {
      const given: (HeldValue | undefined)[] = [];
      for (const id of operation.inputs)
        given.push(id === NONE || scope.absent.has(id) ? undefined : yield* this.valueOf(id));
      const results = yield* kind === 'call'
        ? this.call(operation, given, scope)
        : kind === 'loop'
          ? this.loop(operation, given, scope)
          : this.runBody(
              this.model.graphs[operation.subgraphs[numberIn(given[0]) ? 0 : 1]],
              [],
              scope,
            );
      for (const [position, id] of operation.outputs.entries())
        if (id !== NONE && results[position]) this.define(id, results[position]);
    } catch (error) {
      throw error instanceof InputError ? new OperationError(operation, error.message) : error;
    }
  }

  private *valueOf(id: ValueId): Job<HeldValue> {
    const value = this.model.values[id];
    const held = this.live.get(id);
    if (held) return held;
    if (!value.tensor) throw new InputError(`“${value.name}” is no tensor, or nothing defines it`);
    return yield* subJob(hold(value.tensor), 0, 0);
  }

  private *runBody(
    graph: Graph,
    given: readonly (HeldValue | undefined)[],
    scope: Scope,
  ): Job<HeldValue[]> {
    for (const [position, id] of graph.inputs.entries())
      if (given[position]) this.define(id, given[position]);
    yield* this.runGraph(graph.id, scope);
    const results: HeldValue[] = [];
    for (const id of graph.outputs) results.push(yield* this.valueOf(id));
    for (const id of [...graph.inputs, ...graph.outputs])
      if (this.model.values[id].graph === graph.id) this.live.delete(id);
    return results;
  }

  private call(
    operation: Operation,
    given: readonly (HeldValue | undefined)[],
    { typing, calls }: Scope,
  ): Job<HeldValue[]> {
    if (calls.some(({ callee }) => callee === operation.callee))
      throw new InputError('its function calls itself');
    const body = this.model.graphs[operation.callee];
    return this.runBody(body, given, {
      typing: typing.inside(operation.id),
      calls: [...calls, operation],
      absent: new Set(body.inputs.filter((_, position) => !given[position])),
    });
  }

  private *loop(
    operation: Operation,
    [limit, condition, ...initial]: readonly (HeldValue | undefined)[],
    scope: Scope,
  ): Job<(HeldValue | undefined)[]> {
    const { graphs, values } = this.model;
    const body = graphs[operation.subgraphs[0]];
    const [stepRank, conditionRank] = body.inputs.map(
      (id) => shapeIn(values[id].type)?.length ?? 0,
    );
    const count = limit ? numberIn(limit) : Infinity;
    let scanBytes = 0;
    const scans = body.outputs.slice(1 + initial.length).map((): HeldValue[] => []);
    let [goesOn, carried] = [!condition || numberIn(condition) !== 0, initial];
    this.loopDepth++;
    for (let step = 0; step < count && goesOn; step++) {
      if (count >= NO_TRIP_COUNT) checkLimit('runIterations', step + 1);
      const counters = [scalar('int64', step, stepRank), scalar('bool', 1, conditionRank)];
      const share = step / count;
      const iteration = this.runBody(body, [...counters, ...carried], scope);
      const [flag, ...results] = yield* subJob(iteration, share, share);
      [goesOn, carried] = [numberIn(flag) !== 0, results.slice(0, initial.length)];
      for (const [index, result] of results.slice(initial.length).entries()) {
        checkLimit('runScanBytes', (scanBytes += result.carried.data.length));
        scans[index].push(result);
      }
      // A body without operations would otherwise never pause, nor let go of its values.
      if (body.operations.length === 0) yield* subJob(this.visitAll(), share, share);
    }
    this.loopDepth--;
    const typeOf = (index: number): ReturnType<Typing['typeOf']> =>
      scope.typing.typeOf(body.outputs[1 + initial.length + index]);
    return [...carried, ...scans.map((scan, index) => stack(scan, typeOf(index)))];
  }
}

function readable(value: Value): Value {
  const error = value.tensor?.error;
  if (error) throw new InputError(`its weight “${value.name}” cannot be read: ${error}`);
  return value;
}

function numberIn(held: HeldValue | undefined): number {
  if (!held?.carried.shape.every((size) => size === 1))
    throw new InputError('its condition and its count must each have one element');
  return Number(tensorOf('', held).read(0, 1)[0]);
}
