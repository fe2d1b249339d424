import type { ElementType } from '../../../model/element-type';
import { isSame } from '../../../model/sizes/expression';
import { elementAt, smallCount, tabulate } from '../../elements';
import { asSize, tensor, type Element, type Shape, type TensorFact } from '../../facts';
import type { Node, Rule } from '../../node';
import { ACTIVATIONS, each } from '../../operators';
import { broadcast, likeInput } from '../axes';
import { CALCULATIONS, cast, representAs, type Calculation } from '../calculation';

function broadcastAll(operands: readonly TensorFact[]): Shape | undefined {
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

/** A rule that works out each element of `x`, where there are few. */
function mapping(calculate: (element: Element, type: ElementType, node: Node) => Element): Rule {
  return (node) => {
    const x = node.tensor('x');
    const type = node.resultType(x.elementType);
    const elements = type && combine(x.shape, [x], ([element]) => calculate(element, type, node));
    return tensor(type, x.shape, elements);
  };
}

function unary(calculate: Calculation): Rule {
  return mapping((element, type) => representAs(calculate([element], type), type));
}

/** `b` may be a list, for an operator that takes any number of operands. */
function operandsOf(node: Node): TensorFact[] {
  return [node.tensor('a'), ...(node.has('b') ? node.tensors('b') : [])];
}

/** The result has the operands' type, which any of them can tell, unless one is given. */
function binary(calculate?: Calculation, given?: ElementType): Rule {
  return (node) => {
    const operands = operandsOf(node);
    const shape = broadcastAll(operands);
    const ofOperands = operands.find(({ elementType }) => elementType)?.elementType;
    const result = given ?? node.resultType(ofOperands);
    const type = given ? ofOperands : result;
    if (!calculate || !type) return tensor(result, shape);
    const step = (a: Element, b: Element): Element => representAs(calculate([a, b], type), result);
    const elements = combine(shape, operands, (all) => all.reduce(step));
    return tensor(result, shape, elements);
  };
}

const predicate = (calculate: Calculation): Rule => binary(calculate, 'bool');

/** The rules of operators that each have a calculation of their own name. */
function calculated<const Name extends keyof typeof CALCULATIONS>(
  names: readonly Name[],
  ruleOf: (calculate: Calculation) => Rule,
): Record<Name, Rule> {
  const rules = names.map((name) => [name, ruleOf(CALCULATIONS[name])]);
  return Object.fromEntries(rules) as Record<Name, Rule>;
}

/** A rule that applies calculations in turn, each with a setting, where that is given. */
function inTurn(...steps: [role: string, Calculation][]): Rule {
  return mapping((first, type, node) =>
    steps.reduce((element, [role, calculate]) => {
      if (!node.has(role)) return element;
      return representAs(calculate([element, node.elements(role)?.[0] ?? null], type), type);
    }, first),
  );
}

function where(node: Node): TensorFact {
  const operands = ['condition', 'a', 'b'].map((role) => node.tensor(role));
  const shape = broadcastAll(operands);
  const elements = combine(shape, operands, ([condition, a, b]) => {
    if (typeof condition === 'number') return condition ? a : b;
    return isSame(asSize(a), asSize(b)) ? a : null;
  });
  return tensor(node.type('a') ?? node.type('b'), shape, elements);
}

function convert(node: Node): TensorFact {
  const [x, type] = [node.tensor('x'), node.resultType()];
  const elements = combine(x.shape, [x], ([element]) => cast(element, type));
  return tensor(type, x.shape, elements);
}

function broadcasting(node: Node): TensorFact {
  const operands = node.tensors('values');
  return tensor(operands[0].elementType, broadcastAll(operands));
}

export const ELEMENTWISE = {
  ...each(ACTIVATIONS, likeInput),
  ...each(['prelu', 'rsqrt', 'exp', 'log', 'erf', 'sin', 'cos', 'sameShape'], likeInput),
  ...each(['quantize', 'dequantize', 'fakeQuantize'], likeInput),
  ...calculated(['abs', 'neg', 'not', 'sign', 'floor', 'ceil', 'round'], unary),
  ...calculated(['relu', 'sqrt', 'square', 'reciprocal'], unary),
  ...calculated(['add', 'sub', 'mul', 'div', 'floorDiv', 'mod', 'fmod', 'pow'], binary),
  ...calculated(['min', 'max'], binary),
  ...calculated(['equal', 'notEqual', 'and', 'or', 'xor'], predicate),
  ...calculated(['less', 'lessOrEqual', 'greater', 'greaterOrEqual'], predicate),
  squaredDifference: binary(),
  affine: inTurn(['factor', CALCULATIONS.mul], ['offset', CALCULATIONS.add]),
  clip: inTurn(['min', CALCULATIONS.max], ['max', CALCULATIONS.min]),
  where,
  identity: (node: Node) => node.input('x'),
  readState: (node: Node) => node.tensor('x'),
  cast: convert,
  dropout: (node: Node) => [likeInput(node), tensor('bool', node.shape('x'))],
  broadcasting,
};
