import type { ElementType } from '../../../../model/element-type';
import { floorDivide } from '../../../../model/sizes/division';
import { isSame } from '../../../../model/sizes/expression';
import { axisOf, broadcast, likeInput, reshaping } from '../axes';
import { CALCULATIONS, cast, representAs, type Calculation } from '../calculation';
import { elementAt, smallCount, tabulate } from '../elements';
import { asSize, tensor, type Element, type Shape, type TensorFact } from '../facts';
import type { Node, Rule, Rules } from '../node';

/** Before opset 7, the second operand had to fit the first, and said so with an attribute. */
function broadcastAll(node: Node, operands: readonly TensorFact[]): Shape | undefined {
  if (node.flag('broadcast')) return operands[0].shape;
  return operands.map(({ shape }) => shape).reduce((a, b) => broadcast(a, b));
}

function combine(
  shape: Shape | undefined,
  operands: readonly TensorFact[],
  calculate: (elements: Element[]) => Element,
): Element[] | undefined {
  if (smallCount(shape) === undefined || !operands.some(({ elements }) => elements)) {
    return undefined;
  }
  return tabulate(shape, (at) => calculate(operands.map((operand) => elementAt(operand, at))));
}

function unary(calculate: Calculation): Rule {
  return (node) => {
    const { elementType: type, shape } = node.tensor(0);
    const elements =
      type && combine(shape, [node.tensor(0)], (a) => representAs(calculate(a, type), type));
    return tensor(type, shape, elements);
  };
}

/** The rule for two operands or more. The result is of their type, unless one is given. */
function broadcasting(calculate?: Calculation, resultType?: ElementType): Rule {
  return (node) => {
    const operands = node.tensors();
    const shape = broadcastAll(node, operands);
    const type = node.type(0);
    const result = resultType ?? type;
    if (!calculate || !type || node.flag('broadcast')) return tensor(result, shape);
    const step = (a: Element, b: Element): Element => representAs(calculate([a, b], type), result);
    const elements = combine(shape, operands, (all) => all.reduce(step));
    return tensor(result, shape, elements);
  };
}

/** The `broadcasting` rule for operands of one type, which any of them can therefore tell. */
function arithmetic(calculate?: Calculation): Rule {
  return (node) => {
    const type = node.tensors().find(({ elementType }) => elementType)?.elementType;
    return broadcasting(calculate, type)(node);
  };
}

const predicate = (calculate: Calculation): Rule => broadcasting(calculate, 'bool');

/** The rules of operators that each have a calculation of their own name. */
function calculated(names: (keyof typeof CALCULATIONS)[], ruleOf: typeof unary): Rules {
  return Object.fromEntries(names.map((name) => [name, ruleOf(CALCULATIONS[name])]));
}

function convert(node: Node, to: ElementType | undefined): TensorFact {
  const from = node.tensor(0);
  const elements = combine(from.shape, [from], ([element]) => cast(element, to));
  return tensor(to, from.shape, elements);
}

function where(node: Node): TensorFact {
  const operands = [node.tensor(0), node.tensor(1), node.tensor(2)];
  const shape = broadcastAll(node, operands);
  const elements = combine(shape, operands, ([condition, a, b]) => {
    if (typeof condition === 'number') return condition ? a : b;
    return isSame(asSize(a), asSize(b)) ? a : null;
  });
  return tensor(node.type(1) ?? node.type(2), shape, elements);
}

function clip(node: Node): TensorFact {
  const { elementType: type, shape } = node.tensor(0);
  if (!type || node.attributes.length > 0 || smallCount(shape) === undefined) {
    return likeInput(node);
  }
  const limit = (element: Element, input: number, calculate: Calculation): Element =>
    node.has(input)
      ? calculate([element, node.tensor(input).elements?.[0] ?? null], type)
      : element;
  const clipped = ([element]: Element[]): Element =>
    limit(limit(element, 1, CALCULATIONS.Max), 2, CALCULATIONS.Min);
  return tensor(type, shape, combine(shape, [node.tensor(0)], clipped));
}

const toBool: Rule = (node) => tensor('bool', node.shape(0));

function alongAxis(node: Node): TensorFact {
  const shape = node.shape(0);
  // Runtimes check the axis on loading only from opset 11 on.
  if (shape && node.opset >= 11) axisOf(node.int('axis', node.opset < 13 ? 1 : -1), shape.length);
  return likeInput(node);
}

export const STANDARD: Rules = {
  'Hardmax LogSoftmax Softmax': alongAxis,
  'Acos Acosh Asin Asinh Atan Atanh Cos Cosh Sin Sinh Tan Tanh Erf Exp Log BitwiseNot': likeInput,
  'Celu Elu Gelu HardSigmoid HardSwish LeakyRelu Mish PRelu Selu Shrink Sigmoid': likeInput,
  'Softplus Softsign Swish ThresholdedRelu': likeInput,
  'Affine ImageScaler ParametricSoftplus Scale ScaledTanh': likeInput,
  'Identity MemcpyFromHost MemcpyToHost': (node) => node.input(0),
  'IsInf IsNaN': toBool,
  'BitShift BitwiseAnd BitwiseOr BitwiseXor Mean': arithmetic(),

  ...calculated(['Abs', 'Neg', 'Not', 'Reciprocal', 'Relu', 'Sign', 'Sqrt'], unary),
  ...calculated(['Ceil', 'Floor', 'Round'], unary),
  ...calculated(['Add', 'Div', 'Max', 'Min', 'Mul', 'Sub'], arithmetic),
  ...calculated(['Equal', 'Greater', 'GreaterOrEqual', 'Less', 'LessOrEqual'], predicate),
  ...calculated(['And', 'Or', 'Xor'], predicate),
  Mod: (node) => arithmetic(node.flag('fmod') ? CALCULATIONS.Fmod : CALCULATIONS.Mod)(node),
  Pow: broadcasting(CALCULATIONS.Pow),
  Sum: arithmetic(CALCULATIONS.Add),

  BitCast: (node) => tensor(node.codedType('to'), node.shape(0)),
  Cast: (node) => convert(node, node.codedType('to')),
  CastLike: (node) => convert(node, node.type(1)),
  Clip: clip,
  Dropout: (node) => [
    likeInput(node),
    tensor(node.opset < 10 ? node.type(0) : 'bool', node.shape(0)),
  ],
  Where: where,
};

export const RUNTIME: Rules = {
  'BiasAdd BiasGelu BiasSoftmax FastGelu Gelu MoE QMoE QuickGelu SampleOp': likeInput,
  'ComplexMul ComplexMulConj': arithmetic(),
  BiasDropout: (node) => [likeInput(node), tensor('bool', node.shape(0))],
  BiasSplitGelu: reshaping((shape) => shape.with(-1, floorDivide(shape.at(-1) ?? null, 2))),
  IsAllFinite: () => tensor('bool', []),
};
