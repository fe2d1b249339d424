// Turns the operand after a field's name (text, pattern, number or choice) into a test.
import { messageOf } from '../../contract/wording';
import { InputError } from '../../io/input-error';
import { fold } from './names';

export type Relation = ':' | '=' | '!=' | '<' | '<=' | '>' | '>=';

/** A field with what is asked of it, such as `rank>4` or `attr:group>1`. */
export interface Clause {
  /** All of it, as it was typed. */
  readonly text: string;
  readonly field: string;
  readonly key: string | undefined;
  readonly relation: Relation;
  readonly operand: string;
}

export type Test<Subject> = (subject: Subject) => boolean;
export type Quantity = number | bigint;

/** Without one of these characters, `/layer1/conv/` is a name. */
const REGULAR_EXPRESSION = /^\/(?=.*[\\^$*+?()[\]{}|]).+\/$/;
const NUMBER = /^(-?(?:\d+\.?\d*|\.\d+)(?:e[+-]?\d+)?)([kmgb]?)$/i;
const MULTIPLES: Partial<Record<string, number>> = { k: 1e3, m: 1e6, g: 1e9, b: 1e9 };

export function error({ text }: Clause, problem: string): InputError {
  return new InputError(`in “${text}”, ${problem}`);
}

export function isPattern(operand: string): boolean {
  return !operand.startsWith('"') && (operand.includes('*') || REGULAR_EXPRESSION.test(operand));
}

export function unquote(operand: string): string {
  if (!operand.startsWith('"')) return operand;
  if (operand.length < 2 || !operand.endsWith('"')) {
    throw new InputError(`the quote that starts ${operand} is not closed`);
  }
  return operand.slice(1, -1).replace(/\\(["\\])/g, '$1');
}

/** A test of folded text. A regular expression says for itself whether it must fit all of it. */
export function textTest(operand: string, extent: 'part' | 'whole'): Test<string> {
  if (isPattern(operand)) {
    const expression = REGULAR_EXPRESSION.test(operand)
      ? regularExpression(operand)
      : wildcardExpression(fold(operand), extent);
    return (text) => expression.test(text);
  }
  const wanted = fold(unquote(operand));
  return extent === 'whole' ? (text) => text === wanted : (text) => text.includes(wanted);
}

function regularExpression(operand: string): RegExp {
  try {
    return new RegExp(operand.slice(1, -1).normalize(), 'i');
  } catch (error) {
    const reason = messageOf(error).split(': ').at(-1)?.toLowerCase();
    throw new InputError(`${operand} is not a valid regular expression: ${reason}`);
  }
}

function wildcardExpression(pattern: string, extent: 'part' | 'whole'): RegExp {
  const pieces = pattern.split('*').map(escapeForExpression);
  const source = extent === 'whole' ? `^${pieces.join('.*')}$` : pieces.filter(Boolean).join('.*');
  return new RegExp(source, 's');
}

export function escapeForExpression(text: string): string {
  return text.replace(/[\\^$.*+?()[\]{}|]/g, '\\$&');
}

/** `a,b` means either. */
export function alternatives(clause: Clause): string[] {
  const { operand } = clause;
  const isOne = operand.startsWith('"') || REGULAR_EXPRESSION.test(operand);
  const choices = isOne ? [operand] : operand.split(',').filter(Boolean);
  if (choices.length === 0) throw error(clause, 'a value is missing');
  return choices;
}

export function isOrdering({ relation }: Clause): boolean {
  return /[<>]/.test(relation);
}

/** Whether a clause on a field without an order asks for the values that differ. */
export function isNegative(clause: Clause): boolean {
  if (isOrdering(clause)) throw error(clause, `${clause.field} takes only “:”, “=” and “!=”`);
  return clause.relation === '!=';
}

/** Whether a subject passes any of the tests or, after `!=`, none. */
export function equality<Subject>(clause: Clause, tests: Test<Subject>[]): Test<Subject> {
  const wanted = !isNegative(clause);
  return (subject) => tests.some((test) => test(subject)) === wanted;
}

/** `extent` is what a colon asks for; `=` and `!=` are about the whole text. */
export function textClause(clause: Clause, extent: 'part' | 'whole'): Test<string> {
  const toTest = (each: string): Test<string> =>
    textTest(each, clause.relation === ':' ? extent : 'whole');
  return equality(clause, alternatives(clause).map(toTest));
}

/** The meanings of the clause's words, each of which must be one of `choices`. */
export function chosen<Meaning>(clause: Clause, choices: ReadonlyMap<string, Meaning>): Meaning[] {
  return alternatives(clause).map((word) => {
    const meaning = choices.get(fold(word));
    if (meaning !== undefined) return meaning;
    throw error(clause, `“${word}” is none of ${[...choices.keys()].join(', ')}`);
  });
}

/** Reads `-1`, `1e-5` and `2.5M`. Integers stay exact at any size. */
export function parseQuantity(text: string): Quantity | undefined {
  const [, digits, suffix] = NUMBER.exec(text) ?? [];
  if (digits === undefined) return undefined;
  if (/^-?\d{16,}$/.test(text)) return BigInt(text);
  const multiple = MULTIPLES[suffix.toLowerCase()];
  return multiple ? Math.round(Number(digits) * multiple) : Number(digits);
}

export function compare(actual: Quantity, relation: Relation, wanted: Quantity): boolean {
  // `===` would tell a number from the equal bigint.
  const isEqual = actual >= wanted && actual <= wanted;
  if (relation === '!=') return !isEqual;
  if (isEqual) return relation !== '<' && relation !== '>';
  return actual < wanted ? relation.startsWith('<') : actual > wanted && relation.startsWith('>');
}

export function quantityIn(clause: Clause, text: string): Quantity {
  const quantity = parseQuantity(text);
  if (quantity === undefined) throw error(clause, `“${text}” is not a number`);
  return quantity;
}

export function numberClause(clause: Clause): Test<Quantity> {
  if (isOrdering(clause)) {
    const bound = quantityIn(clause, clause.operand);
    return (actual) => compare(actual, clause.relation, bound);
  }
  const wanted = alternatives(clause).map((each) => quantityIn(clause, each));
  return equality(
    clause,
    wanted.map((each) => (actual) => compare(actual, '=', each)),
  );
}
