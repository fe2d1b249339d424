// The fields that ask about a value's type. What is neither stated nor inferred never matches.
import { isBlockType } from '../../model/block-types';
import { ELEMENT_TYPES, type ElementType } from '../../model/element-type';
import { knownElementCount } from '../../model/value-type';
import type { Dimension, TensorType, ValueType } from '../../model/value-type';
import { fold, type TypeTest } from './names';
import { alternatives, compare, equality, error, isOrdering, numberClause } from './operands';
import { parseQuantity, textTest, unquote, type Clause, type Test } from './operands';

type Shape = readonly Dimension[];

const OTHER_SPELLINGS: Partial<Record<ElementType, readonly string[]>> = {
  float16: ['fp16', 'half'],
  float32: ['fp32'],
  float64: ['fp64', 'double'],
};

/** The `x` of `1x3` and `batchx3`, but not that of `max_length`. */
const TIMES = /(?<=[\d*?])x|x(?=[\d*?])/;

/** The tensor that a value is or, in a sequence, an optional or a map, holds. */
function tensorIn(type: ValueType | undefined): TensorType | undefined {
  if (!type || type.kind === 'other') return undefined;
  if (type.kind === 'tensor') return type;
  return tensorIn(type.kind === 'map' ? type.value : type.element);
}

function onShape(test: Test<Shape>): TypeTest {
  return (type) => type?.kind === 'tensor' && type.shape !== undefined && test(type.shape);
}

function isSize(dimension: Dimension): dimension is number | bigint {
  return dimension !== null && typeof dimension !== 'string';
}

export const isDynamic = onShape((shape) => !shape.every(isSize));

export function dtypeTest(clause: Clause): TypeTest {
  const isWanted = equality(
    clause,
    alternatives(clause).map((word): Test<string> => {
      const types = elementTypesCalled(word);
      if (types.length > 0) return (type) => types.includes(type);
      throw error(clause, `“${word}” is not an element type such as float32, f16, int or uint8`);
    }),
  );
  return (type) => {
    const elementType = tensorIn(type)?.elementType;
    return elementType !== undefined && isWanted(elementType);
  };
}

function elementTypesCalled(word: string): string[] {
  const fits = textTest(word, 'whole');
  return Object.entries(ELEMENT_TYPES)
    .filter(([name, { short, family }]) => {
      const others = OTHER_SPELLINGS[name as ElementType] ?? [];
      return [fold(name), ...(isBlockType(name) ? ['block'] : [short, family, ...others])].some(
        fits,
      );
    })
    .map(([name]) => name);
}

export function rankTest(clause: Clause): TypeTest {
  const test = numberClause(clause);
  return onShape((shape) => test(shape.length));
}

export function sizeTest(clause: Clause): TypeTest {
  const test = numberClause(clause);
  const isStatic = onShape((shape) => shape.every(isSize));
  return (type) => isStatic(type) && test(knownElementCount(type) ?? NaN);
}

export function dimensionTest(clause: Clause): TypeTest {
  if (isOrdering(clause)) {
    const test = numberClause(clause);
    return onShape((shape) => shape.some((each) => isSize(each) && test(each)));
  }
  const tests = alternatives(clause).map(dimensionPattern);
  return onShape(
    equality<Shape>(clause, [(shape) => shape.some((each) => tests.some((test) => test(each)))]),
  );
}

/** In a pattern, `?` stands for one dimension and `*` for any number of them. */
export function shapeTest(clause: Clause): TypeTest {
  const text = fold(unquote(clause.operand)).replace(/^[[(]|,?[\])]$/g, '');
  const parts = /^(scalar)?$/.test(text) ? [] : text.split(/[,×]/.test(text) ? /[,×]/ : TIMES);
  const pattern = parts.map((part) => {
    if (part.trim() === '') throw error(clause, 'a dimension is missing');
    return part.trim() === '*' ? undefined : dimensionPattern(part.trim());
  });
  return onShape(equality<Shape>(clause, [(shape) => fitsPattern(shape, pattern)]));
}

function dimensionPattern(text: string): Test<Dimension> {
  if (text === '?') return () => true;
  const size = parseQuantity(text);
  if (size !== undefined) return (each) => isSize(each) && compare(each, '=', size);
  const isSymbol = textTest(text, 'whole');
  return (each) => typeof each === 'string' && isSymbol(fold(each));
}

/** An undefined entry of the pattern takes any number of dimensions. */
function fitsPattern(shape: Shape, pattern: readonly (Test<Dimension> | undefined)[]): boolean {
  const fitsFrom = (axis: number, entry: number): boolean => {
    if (entry === pattern.length) return axis === shape.length;
    const test = pattern[entry];
    const hasMore = axis < shape.length;
    if (test) return hasMore && test(shape[axis]) && fitsFrom(axis + 1, entry + 1);
    return fitsFrom(axis, entry + 1) || (hasMore && fitsFrom(axis + 1, entry));
  };
  return fitsFrom(0, 0);
}
