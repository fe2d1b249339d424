// Operators that run subgraphs. Their rules are jobs, since a subgraph can be most of a model.
import type { Job } from '../../../../model/job';
import type { Graph } from '../../../../model/model';
import type { Operator } from '../../../../model/operator';
import { multiply, subtract } from '../../../../model/sizes/arithmetic';
import { max, min } from '../../../../model/sizes/comparison';
import { latestUnknown, unknown, type Size } from '../../../../model/sizes/expression';
import { STANDARD_DOMAIN, isOnnxOperator } from '../../operators';
import { agreed, axisOf } from '../axes';
import { ShapeError, MalformedError } from '../errors';
import { joinFacts, forgetAfter, sequence, tensor, type Fact } from '../facts';
import { asConditional, stopsEveryRun, type Outcome } from '../frame';
import type { Node } from '../node';
import { repeat, type Subgraphs } from '../repetition';

type ControlRule = (node: Node, subgraphs: Subgraphs) => Job<Outcome>;

function required(subgraphs: Subgraphs, name: string): Graph {
  const graph = subgraphs.named(name);
  if (!graph) throw new MalformedError();
  return graph;
}

function isPositive(size: Size): boolean {
  return min(size, 1) === 1;
}

function* branch(node: Node, subgraphs: Subgraphs): Job<Outcome> {
  const condition = node.scalar(0);
  const [whenTrue, whenFalse] = ['then_branch', 'else_branch'].map((name) =>
    required(subgraphs, name),
  );
  const yes = yield* subgraphs.walk(whenTrue, []);
  const no = yield* subgraphs.walk(whenFalse, []);
  // A branch that is never taken need not fit the shapes: that is often why it is not.
  if (typeof condition === 'number') {
    const [taken, other] = condition ? [yes, no] : [no, yes];
    const conflicts = [
      ...taken.conflicts,
      ...other.conflicts.filter(({ kind }) => kind === 'type'),
    ];
    return { outputs: taken.outputs, conflicts, taken: (condition ? whenTrue : whenFalse).id };
  }

  const conflicts = [...yes.conflicts, ...no.conflicts];
  const viable = [yes, no].filter((each) => !each.conflicts.some(stopsEveryRun));
  if (viable.length === 1)
    return { outputs: viable[0].outputs, conflicts: asConditional(conflicts) };
  const outputs = yes.outputs.map((fact, i) => {
    const [a, b] = [fact, no.outputs[i]].map((each) => each?.kind === 'tensor' && each.elementType);
    if (a && b && a !== b) {
      throw new ShapeError(`output ${i} is ${a} in one branch and ${b} in the other`, 'type');
    }
    const common = joinFacts(fact, no.outputs[i]);
    return common?.kind === 'tensor' && !common.elementType
      ? tensor(a || b || undefined, common.shape)
      : common;
  });
  return { outputs, conflicts };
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
  const body = required(subgraphs, 'body');
  // A body may ask for its step number and its condition as lists of one.
  const [stepShape, conditionShape] = [0, 1].map((position) => {
    const declared = subgraphs.declaredInput(body, position);
    return declared?.kind === 'tensor' && declared.shape?.length === 1 ? [1] : [];
  });
  const limit = node.has(0) ? node.scalar(0) : null;
  // The step number is below the limit, which tells how long a slice at it is.
  const stepNumber = (): Size => min(unknown(), max(subtract(limit, 1), 0)) ?? unknown();
  const condition = tensor('bool', conditionShape, [node.has(1) ? node.scalar(1) : 1]);
  const result = yield* repeat(subgraphs, body, [condition, ...node.inputs.slice(2)], (carried) => [
    tensor('int64', stepShape, [stepNumber()]),
    ...carried,
  ]);

  const [goesOn] = result.invariant;
  const runsToEnd = goesOn?.kind === 'tensor' && goesOn.elements?.[0] === 1;
  const count = (runsToEnd ? max(limit, 0) : null) ?? unknown();
  const outputs = [
    ...result.stateAfter(count).slice(1),
    ...result.perStep.map((step) => stacked(step, count)),
  ];
  const mustRun = (!node.has(0) || isPositive(limit)) && (!node.has(1) || node.scalar(1) === 1);
  return {
    outputs,
    conflicts: mustRun ? result.conflicts : asConditional(result.conflicts),
    iterations: count,
  };
}

function* scan(node: Node, subgraphs: Subgraphs): Job<Outcome> {
  // The first version takes lengths first, and has an axis for the batch before all others.
  const isBatched = node.opset < 9;
  const inputs = isBatched ? node.inputs.slice(1).map((each) => unstacked(each)) : node.inputs;
  const stateCount = inputs.length - node.positive('num_scan_inputs');
  if (stateCount < 0) throw new MalformedError();
  const [inputAxes, outputAxes] = [node.ints('scan_input_axes'), node.ints('scan_output_axes')];

  const scanned = inputs.slice(stateCount);
  const count = scanned
    .map((each, i) => {
      const shape = each?.kind === 'tensor' ? each.shape : undefined;
      return shape ? shape[axisOf(inputAxes?.[i] ?? 0, shape.length)] : null;
    })
    .reduce((a, b) => agreed(a, b, () => 'the scanned inputs differ in length'));
  const slices = scanned.map((each, i) => unstacked(each, inputAxes?.[i]));
  const body = required(subgraphs, 'body');
  const result = yield* repeat(subgraphs, body, inputs.slice(0, stateCount), (carried) => [
    ...carried,
    ...slices,
  ]);

  const perStep = result.perStep.map((step, i) => stacked(step, count, outputAxes?.[i]));
  const outputs = [...result.stateAfter(count), ...perStep];
  const batch = isBatched ? (node.shape(1)?.[0] ?? null) : null;
  return {
    outputs: isBatched ? outputs.map((each) => stacked(each, batch)) : outputs,
    conflicts: result.conflicts,
    iterations: isBatched ? multiply(batch, count) : count,
  };
}

function* sequenceMap(node: Node, subgraphs: Subgraphs): Job<Outcome> {
  const { length } = node.sequence(0);
  const serial = latestUnknown();
  const items = node.inputs.map((each) => (each?.kind === 'sequence' ? each.element : each));
  const { outputs, conflicts } = yield* subgraphs.walk(required(subgraphs, 'body'), items);
  const results = outputs.map((item) =>
    item?.kind === 'tensor' ? forgetAfter(serial, item) : undefined,
  );
  return {
    outputs: results.map((item) => sequence(item, length)),
    conflicts: isPositive(length) ? conflicts : asConditional(conflicts),
    iterations: length,
  };
}

export const CONTROL = new Map<string, ControlRule>([
  ['If', branch],
  ['Loop', loop],
  ['Scan', scan],
  ['SequenceMap', sequenceMap],
]);

export function controlRuleFor(operator: Operator): ControlRule | undefined {
  const isStandard = isOnnxOperator(operator) && operator.domain === STANDARD_DOMAIN;
  return isStandard ? CONTROL.get(operator.name) : undefined;
}
