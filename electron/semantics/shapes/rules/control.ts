// Operators that run subgraphs. Their rules are jobs, since a subgraph can be most of a model.
import type { Job } from '../../../model/job';
import type { Graph } from '../../../model/model';
import { multiply, subtract } from '../../../model/sizes/arithmetic';
import { max, min } from '../../../model/sizes/comparison';
import { latestUnknown, unknown, type Size } from '../../../model/sizes/expression';
import { ShapeError, UNKNOWN_ARGUMENT, known } from '../../errors';
import { joinFacts, forgetAfter, sequence, tensor, type Fact } from '../../facts';
import type { ControlRule, Node } from '../../node';
import type { CONTROL, SharedOperator } from '../../operators';
import { agreed, axisOf } from '../axes';
import { asConditional, stopsEveryRun, type Outcome, type Subgraphs } from '../frame';
import { repeat } from '../repetition';

/** The subgraph that a setting names, or else the one at this position. */
function graphOf(node: Node, { all }: Subgraphs, role: string, position = 0): Graph {
  return known(
    node.has(role) ? all.find(({ name }) => name === node.text(role)) : all.at(position),
  );
}

function isPositive(size: Size): boolean {
  return min(size, 1) === 1;
}

function* branch(node: Node, subgraphs: Subgraphs): Job<Outcome> {
  const condition = node.scalar('condition');
  const graphs = ['then', 'else'].map((role, i) => graphOf(node, subgraphs, role, i));
  const taken = typeof condition === 'number' ? graphs[condition ? 0 : 1] : undefined;
  return yield* oneOf(node, subgraphs, graphs, taken);
}

function* branchByIndex(node: Node, subgraphs: Subgraphs): Job<Outcome> {
  const [index, { all }] = [node.scalar('index'), subgraphs];
  const named = node.items('branches')?.map((each) => known(all.find(({ name }) => name === each)));
  const graphs = named ?? all;
  const taken = typeof index === 'number' ? (graphs[index] ?? graphs.at(-1)) : undefined;
  return yield* oneOf(node, subgraphs, graphs, taken);
}

/** One of these graphs runs, and `taken` is that one if it is known. */
function* oneOf(
  node: Node,
  subgraphs: Subgraphs,
  graphs: readonly Graph[],
  taken: Graph | undefined,
): Job<Outcome> {
  const outcomes: Outcome[] = [];
  for (const graph of graphs) outcomes.push(yield* subgraphs.walk(graph, node.inputs('values')));
  // A branch that is never taken need not fit the shapes: that is often why it is not.
  if (taken) {
    const { outputs, conflicts } = outcomes[graphs.indexOf(taken)];
    const ofTypes = outcomes
      .flatMap((each) => each.conflicts)
      .filter(({ kind }) => kind === 'type');
    return { outputs, conflicts: [...new Set([...conflicts, ...ofTypes])], taken: taken.id };
  }

  const conflicts = outcomes.flatMap((each) => each.conflicts);
  const viable = outcomes.filter((each) => !each.conflicts.some(stopsEveryRun));
  const results = (viable.length > 0 ? viable : outcomes).map(({ outputs }) => outputs);
  return {
    outputs: results.reduce((a, b) => a.map((fact, i) => eitherResult(fact, b[i], i))),
    conflicts: viable.length > 0 ? asConditional(conflicts) : conflicts,
  };
}

function eitherResult(one: Fact, other: Fact, position: number): Fact {
  const [a, b] = [one, other].map((each) => each?.kind === 'tensor' && each.elementType);
  if (a && b && a !== b) {
    throw new ShapeError(`output ${position} is ${a} in one branch and ${b} in the other`, 'type');
  }
  const common = joinFacts(one, other);
  return common?.kind === 'tensor' && !common.elementType
    ? tensor(a || b || undefined, common.shape)
    : common;
}

/** The results of all steps, along a new axis. */
function stacked(step: Fact, count: Size, axis = 0): Fact {
  if (step?.kind !== 'tensor') return undefined;
  const { elementType, shape } = step;
  return tensor(elementType, shape?.toSpliced(axisOf(axis, shape.length + 1), 0, count));
}

/** One step's share of a tensor. */
function unstacked(whole: Fact, axis = 0): Fact {
  if (whole?.kind !== 'tensor') return undefined;
  const { elementType, shape } = whole;
  return tensor(elementType, shape?.toSpliced(axisOf(axis, shape.length), 1));
}

function* loop(node: Node, subgraphs: Subgraphs): Job<Outcome> {
  const body = graphOf(node, subgraphs, 'body');
  // A body may ask for its step number and its condition as lists of one.
  const [stepShape, conditionShape] = [0, 1].map((position) => {
    const declared = subgraphs.declaredInput(body, position);
    return declared?.kind === 'tensor' && declared.shape?.length === 1 ? [1] : [];
  });
  const limit = node.has('limit') ? node.scalar('limit') : null;
  // The step number is below the limit, which tells how long a slice at it is.
  const stepNumber = (): Size => min(unknown(), max(subtract(limit, 1), 0)) ?? unknown();
  const goesAtFirst = node.has('condition') ? node.scalar('condition') : 1;
  const condition = tensor('bool', conditionShape, [goesAtFirst]);
  const result = yield* repeat(
    subgraphs,
    body,
    [condition, ...node.inputs('values')],
    (carried) => [tensor('int64', stepShape, [stepNumber()]), ...carried],
  );

  const [goesOn] = result.invariant;
  const runsToEnd = goesOn?.kind === 'tensor' && goesOn.elements?.[0] === 1;
  const count = (runsToEnd ? max(limit, 0) : null) ?? unknown();
  const outputs = [
    ...result.stateAfter(count).slice(1),
    ...result.perStep.map((step) => stacked(step, count)),
  ];
  const mustRun = (!node.has('limit') || isPositive(limit)) && goesAtFirst === 1;
  return {
    outputs,
    conflicts: mustRun ? result.conflicts : asConditional(result.conflicts),
    iterations: count,
  };
}

function* whileLoop(node: Node, subgraphs: Subgraphs): Job<Outcome> {
  const [test, body] = ['test', 'body'].map((role, i) => graphOf(node, subgraphs, role, i));
  const result = yield* repeat(subgraphs, body, node.inputs('values'), (carried) => [...carried]);
  const { conflicts } = yield* subgraphs.walk(test, result.invariant);
  return {
    outputs: result.invariant,
    conflicts: [...conflicts, ...asConditional(result.conflicts)],
  };
}

function* call(node: Node, subgraphs: Subgraphs): Job<Outcome> {
  return yield* subgraphs.walk(known(subgraphs.all.at(0)), node.inputs('values'));
}

function* scan(node: Node, subgraphs: Subgraphs): Job<Outcome> {
  const [isBatched, values] = [node.flag('isBatched'), node.inputs('values')];
  const inputs = isBatched ? values.map((each) => unstacked(each)) : values;
  const stateCount = inputs.length - node.positive('scanned');
  if (stateCount < 0) throw UNKNOWN_ARGUMENT;
  const [inputAxes, outputAxes] = [node.ints('axes'), node.ints('resultAxes')];

  const scanned = inputs.slice(stateCount);
  const count = scanned
    .map((each, i) => {
      const shape = each?.kind === 'tensor' ? each.shape : undefined;
      return shape ? shape[axisOf(inputAxes?.[i] ?? 0, shape.length)] : null;
    })
    .reduce((a, b) => agreed(a, b, () => 'the scanned inputs differ in length'));
  const slices = scanned.map((each, i) => unstacked(each, inputAxes?.[i]));
  const body = graphOf(node, subgraphs, 'body');
  const result = yield* repeat(subgraphs, body, inputs.slice(0, stateCount), (carried) => [
    ...carried,
    ...slices,
  ]);

  const perStep = result.perStep.map((step, i) => stacked(step, count, outputAxes?.[i]));
  const outputs = [...result.stateAfter(count), ...perStep];
  const batch = isBatched ? (node.shape('values')?.[0] ?? null) : null;
  return {
    outputs: isBatched ? outputs.map((each) => stacked(each, batch)) : outputs,
    conflicts: result.conflicts,
    iterations: isBatched ? multiply(batch, count) : count,
  };
}

function* sequenceMap(node: Node, subgraphs: Subgraphs): Job<Outcome> {
  const { length } = node.sequence('values');
  const serial = latestUnknown();
  const items = node
    .inputs('values')
    .map((each) => (each?.kind === 'sequence' ? each.element : each));
  const { outputs, conflicts } = yield* subgraphs.walk(graphOf(node, subgraphs, 'body'), items);
  const results = outputs.map((item) =>
    item?.kind === 'tensor' ? forgetAfter(serial, item) : undefined,
  );
  return {
    outputs: results.map((item) => sequence(item, length)),
    conflicts: isPositive(length) ? conflicts : asConditional(conflicts),
    iterations: length,
  };
}

const RULES: Partial<Record<SharedOperator, ControlRule>> = {
  call,
  if: branch,
  case: branchByIndex,
  while: whileLoop,
  loop,
  scan,
  sequenceMap,
} satisfies Record<keyof typeof CONTROL, ControlRule>;

export function controlRuleFor(native: Node): ((subgraphs: Subgraphs) => Job<Outcome>) | undefined {
  const own = native.mapping?.controlRule;
  if (own) return (subgraphs) => own(native, subgraphs);
  const node = native.shared;
  const rule = node?.meaning && RULES[node.meaning.operator];
  return node && rule && ((subgraphs) => rule(node, subgraphs));
}
