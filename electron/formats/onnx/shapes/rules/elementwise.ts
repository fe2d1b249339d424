import type { ElementType } from '../../../../model/element-type';
import { floorDivide } from '../../../../model/sizes/division';
import { isSame } from '../../../../model/sizes/expression';
import { axisOf, broadcast, likeInput, reshaping } from '../axes';
import { CALCULATIONS, cast, held, type Calculation } from '../calculation';
import { elementAt, smallCount, tabulate } from '../elements';
import { asSize, tensor, type Element, type Shape, type TensorFact } from '../facts';
import { each, type Node, type Rule, type Rules } from '../node';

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
      type && combine(shape, [node.tensor(0)], (a) => held(calculate(a, type), type));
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
    const step = (a: Element, b: Element): Element => held(calculate([a, b], type), result);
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

export const ELEMENTWISE: Rules = {
  ...each('Hardmax LogSoftmax Softmax', alongAxis),
  ...each(
    `Acos Acosh Asin Asinh Atan Atanh BitwiseNot Celu Cos Cosh Elu Erf Exp Gelu HardSigmoid
     HardSwish LeakyRelu Log Mish PRelu Selu Shrink Sigmoid Sin Sinh
     Softplus Softsign Swish Tan Tanh ThresholdedRelu
     Affine ImageScaler ParametricSoftplus Scale ScaledTanh`,
    likeInput,
  ),
  ...each('Identity MemcpyFromHost MemcpyToHost', (node) => node.input(0)),
  ...each('IsInf IsNaN', toBool),
  ...each('BitShift BitwiseAnd BitwiseOr BitwiseXor Mean', arithmetic()),

  Abs: unary(CALCULATIONS.Abs),
  Ceil: unary(CALCULATIONS.Ceil),
  Floor: unary(CALCULATIONS.Floor),
  Neg: unary(CALCULATIONS.Neg),
  Not: unary(CALCULATIONS.Not),
  Reciprocal: unary(CALCULATIONS.Reciprocal),
  Relu: unary(CALCULATIONS.Relu),
  Round: unary(CALCULATIONS.Round),
  Sign: unary(CALCULATIONS.Sign),
  Sqrt: unary(CALCULATIONS.Sqrt),

  Add: arithmetic(CALCULATIONS.Add),
  Div: arithmetic(CALCULATIONS.Div),
  Max: arithmetic(CALCULATIONS.Max),
  Min: arithmetic(CALCULATIONS.Min),
  Mod: (node) => arithmetic(node.flag('fmod') ? CALCULATIONS.Fmod : CALCULATIONS.Mod)(node),
  Mul: arithmetic(CALCULATIONS.Mul),
  Pow: broadcasting(CALCULATIONS.Pow),
  Sub: arithmetic(CALCULATIONS.Sub),
  Sum: arithmetic(CALCULATIONS.Add),

  And: broadcasting(CALCULATIONS.And, 'bool'),
  Equal: broadcasting(CALCULATIONS.Equal, 'bool'),
  Greater: broadcasting(CALCULATIONS.Greater, 'bool'),
  GreaterOrEqual: broadcasting(CALCULATIONS.GreaterOrEqual, 'bool'),
  Less: broadcasting(CALCULATIONS.Less, 'bool'),
  LessOrEqual: broadcasting(CALCULATIONS.LessOrEqual, 'bool'),
  Or: broadcasting(CALCULATIONS.Or, 'bool'),
  Xor: broadcasting(CALCULATIONS.Xor, 'bool'),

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

export const RUNTIME_ELEMENTWISE: Rules = {
  ...each('BiasAdd BiasGelu BiasSoftmax FastGelu Gelu MoE QMoE QuickGelu SampleOp', likeInput),
  ...each('ComplexMul ComplexMulConj', arithmetic()),
  BiasDropout: (node) => [likeInput(node), tensor('bool', node.shape(0))],
  BiasSplitGelu: reshaping((shape) => shape.with(-1, floorDivide(shape.at(-1) ?? null, 2))),
  IsAllFinite: () => tensor('bool', []),
};
