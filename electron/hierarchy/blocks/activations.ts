// An activation that is spelled out has too many spellings to match, so it is evaluated instead.
import type { ValueId } from '../../model/model';
import { unlessUnknown } from '../../semantics/errors';
import type { SharedOperator } from '../../semantics/operators';
import { describeBlock, type BlockRule, type Findings, type Match } from './block';
import { CONVERSIONS, anyOf, type Dataflow, type Vertex } from './dataflow';

type Curve = readonly number[];

const POINTS: Curve = [-7, -4, -2.5, -1.7, -1, -0.4, 0.3, 0.9, 1.6, 2.4, 4, 7];
/** GELU's approximation by tanh is closer than this, and quick GELU is not. */
const TOLERANCE = 0.005;
const MAX_OPERATIONS = 16;

const sigmoid = (x: number): number => 1 / (1 + Math.exp(-x));
const softplus = (x: number): number => Math.log1p(Math.exp(x));
const clamp = (x: number, low: number, high: number): number => Math.min(Math.max(x, low), high);
/** Close enough for the tolerance. */
const erf = (x: number): number => Math.tanh((2 / Math.sqrt(Math.PI)) * (x + (11 / 123) * x ** 3));

const FUNCTIONS: Record<string, (x: number) => number> = {
  GELU: (x) => 0.5 * x * (1 + erf(x / Math.SQRT2)),
  SiLU: (x) => x * sigmoid(x),
  'Quick GELU': (x) => x * sigmoid(1.702 * x),
  'Hard swish': (x) => x * clamp(x / 6 + 0.5, 0, 1),
  'Hard sigmoid': (x) => clamp(x / 6 + 0.5, 0, 1),
  ReLU6: (x) => clamp(x, 0, 6),
  Mish: (x) => x * Math.tanh(softplus(x)),
};

/** An operator's arithmetic. `at` gives an argument at the point in hand, or its usual value. */
type Calculation = (at: (role: string, usual?: number) => number) => number;

const CALCULATIONS: Partial<Record<SharedOperator, Calculation>> = {
  add: (at) => at('a') + at('b'),
  sub: (at) => at('a') - at('b'),
  mul: (at) => at('a') * at('b'),
  div: (at) => at('a') / at('b'),
  pow: (at) => at('a') ** at('b'),
  min: (at) => Math.min(at('a'), at('b')),
  max: (at) => Math.max(at('a'), at('b')),
  affine: (at) => at('x') * at('factor', 1) + at('offset', 0),
  clip: (at) => clamp(at('x'), at('min', -Infinity), at('max', Infinity)),
  neg: (at) => -at('x'),
  square: (at) => at('x') ** 2,
  reciprocal: (at) => 1 / at('x'),
  exp: (at) => Math.exp(at('x')),
  erf: (at) => erf(at('x')),
  tanh: (at) => Math.tanh(at('x')),
  sigmoid: (at) => sigmoid(at('x')),
  softplus: (at) => softplus(at('x')),
  relu: (at) => Math.max(at('x'), 0),
  relu6: (at) => clamp(at('x'), 0, 6),
  hardSigmoid: (at) => clamp(at('x') * at('alpha') + at('beta'), 0, 1),
};

const TITLES: Partial<Record<SharedOperator, string>> = {
  relu: 'ReLU',
  relu6: 'ReLU6',
  leakyRelu: 'Leaky ReLU',
  prelu: 'PReLU',
  elu: 'ELU',
  selu: 'SELU',
  gelu: 'GELU',
  quickGelu: 'Quick GELU',
  silu: 'SiLU',
  mish: 'Mish',
  sigmoid: 'Sigmoid',
  hardSigmoid: 'Hard sigmoid',
  hardSwish: 'Hard swish',
  softplus: 'Softplus',
  tanh: 'Tanh',
};

const letters = (name: string): string => name.toLowerCase().replace(/[^a-z\d]/g, '');
const TITLES_BY_LETTERS = new Map(
  Object.entries(TITLES).map(([name, title]) => [letters(name), title]),
);

/** The title of the activation that an operation is by itself. */
function titleOf(vertex: Vertex): string | undefined {
  if (vertex.operator === 'quickGelu' && vertex.scalar('alpha') === 1) return TITLES.silu;
  if (vertex.operator !== 'clip') return vertex.operator && TITLES[vertex.operator];
  return vertex.scalar('min') === 0 && vertex.scalar('max') === 6 ? TITLES.relu6 : undefined;
}

/** The title of the activation that is fused into an operation, or its spelling if that is not known. */
export function fusedActivationOf({ node }: Vertex): string | undefined {
  const name = unlessUnknown(() => node?.text('activation', '')) ?? '';
  if (/^(none|linear|identity|)$/i.test(name)) return undefined;
  return TITLES_BY_LETTERS.get(letters(name).replace(/^swish$/, 'silu')) ?? name;
}

export interface Activation {
  readonly title: string;
  readonly input: ValueId;
  readonly last: Vertex;
}

/** The activation, spelled out or not, that ends with an operation. */
export function activationEndingAt(
  last: Vertex | undefined,
  found: Findings,
): Activation | undefined {
  if (!last) return undefined;
  const block = found.blockEndingAt(last, 'activation');
  if (block) return { title: describeBlock(block).title, input: block.inputs[0], last };
  const title = last.inputs.length === 1 ? titleOf(last) : undefined;
  return title === undefined ? undefined : { title, input: last.inputs[0], last };
}

/** The activation that is all that reads an operation's result. */
export function activationAfter(vertex: Vertex, found: Findings): Activation | undefined {
  const end = found.flow.end(vertex);
  const [first] = end.users;
  const block = found.innermostAround(first);
  if (block?.kind !== 'activation') return activationEndingAt(found.flow.next(vertex), found);
  const isAll = end.users.every((user) => found.innermostAround(user) === block);
  return isAll ? activationEndingAt(block.last, found) : undefined;
}

/** An operation's values at the points, if all that it reads is on a curve or a single number. */
function curveOf(vertex: Vertex, curves: ReadonlyMap<ValueId, Curve>): Curve | undefined {
  if (!vertex.inputs.every((input) => curves.has(input))) return undefined;
  if (CONVERSIONS.has(vertex.operator)) return curves.get(vertex.inputs[0]);
  const calculate = vertex.operator && CALCULATIONS[vertex.operator];
  if (!calculate || vertex.node?.has('bias')) return undefined;

  const operands = new Map<string, Curve | number>();
  const operandOf = (role: string, usual = NaN): Curve | number => {
    if (!vertex.node?.has(role)) return usual;
    return curves.get(vertex.input(role) ?? NaN) ?? vertex.scalar(role) ?? NaN;
  };
  const fused = fusedActivationOf(vertex);
  const curve = POINTS.map((_, point) => {
    const result = calculate((role, usual) => {
      if (!operands.has(role)) operands.set(role, operandOf(role, usual));
      const operand = operands.get(role) ?? NaN;
      return typeof operand === 'number' ? operand : operand[point];
    });
    return fused === undefined ? result : fused === TITLES.relu6 ? clamp(result, 0, 6) : NaN;
  });
  return curve.some(Number.isNaN) ? undefined : curve;
}

/** The last operation after `input` whose values are those of a known function. */
function matchFrom(input: ValueId, anchor: Vertex, flow: Dataflow): Match | undefined {
  const curves = new Map<ValueId, Curve>([[input, POINTS]]);
  const pending = new Set(flow.readersOf(input));
  let match: Match | undefined;
  for (let tries = 0; pending.size > 0 && tries < 2 * MAX_OPERATIONS; tries++) {
    const vertex = [...pending].reduce((a, b) => (a.step < b.step ? a : b));
    pending.delete(vertex);
    const curve = curveOf(vertex, curves);
    if (!curve) continue;
    curves.set(vertex.result, curve);
    for (const user of vertex.users) pending.add(user);
    const title = Object.keys(FUNCTIONS).find((name) =>
      POINTS.every((x, point) => Math.abs(FUNCTIONS[name](x) - curve[point]) < TOLERANCE),
    );
    const isNew = vertex.step >= anchor.step && !CONVERSIONS.has(vertex.operator);
    if (title && isNew)
      match = { kind: 'activation', inputs: [input], last: vertex, describe: () => ({ title }) };
  }
  return match && match.last !== anchor ? match : undefined;
}

export const spelledActivation: BlockRule = {
  anchors: anyOf('erf', 'tanh', 'sigmoid', 'hardSigmoid', 'clip', 'relu6', 'add'),
  match(anchor, { flow }) {
    if (anchor.operator === 'add' && fusedActivationOf(anchor) !== TITLES.relu6) return undefined;
    let vertex: Vertex | undefined = anchor;
    for (let steps = 0; vertex && steps < MAX_OPERATIONS / 2; steps++) {
      const isElementwise =
        CONVERSIONS.has(vertex.operator) || (vertex.operator && CALCULATIONS[vertex.operator]);
      const input: ValueId | undefined = vertex.inputs.at(0);
      if (!isElementwise || input === undefined) return undefined;
      const match = matchFrom(input, anchor, flow);
      if (match) return match;
      vertex = flow.producerOf(input);
    }
    return undefined;
  },
};
