// Symbolic sizes, which an exported program writes as SymPy's formulas.
import { asObject, asString } from '../../../io/json';
import { product, sum } from '../../../model/sizes/arithmetic';
import { max, min } from '../../../model/sizes/comparison';
import { ceilDivide, floorDivide, modulo } from '../../../model/sizes/division';
import { symbol, toDimension, type Size } from '../../../model/sizes/expression';
import type { Dimension } from '../../../model/value-type';
import { byOperator } from '../../../semantics/mapping';
import { ExpressionError, dottedName, parseExpression, type Expression } from '../expression';

const MAX_POWER = 8;
const MAX_FORMULA_LENGTH = 20_000;

const FUNCTIONS = byOperator<(operands: Size[]) => Size>({
  Integer: ([number]) => number,
  Add: sum,
  Mul: product,
  'FloorDiv CleanDiv': ([a, b = null]) => floorDivide(a, b),
  CeilDiv: ([a, b = null]) => ceilDivide(a, b),
  'Mod PythonMod': ([a, b = null]) => modulo(a, b),
  Max: (operands) => operands.reduce(max),
  Min: (operands) => operands.reduce(min),
  'Pow PowByNatural': ([base, power]) =>
    typeof power === 'number' && power >= 0 && power <= MAX_POWER
      ? product(Array<Size>(power).fill(base))
      : null,
});

/** The formula of a size, if it is no plain number. */
export function formulaOf(size: unknown): string {
  return asString(asObject(asObject(size).as_expr).expr_str);
}

/** Early schemas print a formula as we read it, `16*s0`, and later ones as `Mul(Integer(16), Symbol('s0'))`. */
export function parseFormula(text: string): Dimension {
  if (text === '' || text.length > MAX_FORMULA_LENGTH) return null;
  if (!/(Symbol|Integer)\(/.test(text)) return /^\d{1,15}$/.test(text) ? Number(text) : text;
  try {
    return toDimension(evaluate(parseExpression(text)));
  } catch (error) {
    if (error instanceof ExpressionError) return null;
    throw error;
  }
}

function evaluate(expression: Expression): Size {
  if (expression.kind === 'literal') {
    return Number.isSafeInteger(expression.value) ? Number(expression.value) : null;
  }
  if (expression.kind !== 'call' || expression.items.length === 0) return null;
  const [name, [first]] = [dottedName(expression.callee) ?? '', expression.items];
  if (name === 'Symbol') return first.kind === 'literal' ? symbol(String(first.value), 0) : null;
  return FUNCTIONS.get(name)?.(expression.items.map(evaluate)) ?? null;
}
