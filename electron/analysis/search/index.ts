import vm from 'node:vm';
import type { SearchQuery } from '../../contract/document-api';
import { elementKey, type ElementRef } from '../../contract/element';
import { InputError } from '../../io/input-error';
import type { Model, Operation, ValueId } from '../../model/model';
import type { InferredTypes } from '../../model/typing';
import { isConstant } from '../operator-counts';
import { blocksOfKinds, kindsIn, kindsNamed } from './blocks';
import { allOf, negation, type Condition, type ElementCondition } from './condition';
import { Names, fold, matchOf } from './names';
import { escapeForExpression, isNegative, textTest, type Test } from './operands';
import { parseQuery, type Step, type Term } from './query';

export { Terms } from './names';

/** A pattern may take this many milliseconds, and one more for every hundred operations. */
const PATTERN_TIME = 1000;

const TOO_SLOW = 'the pattern takes too long; avoid repeats within repeats, as in (a+)+';

/** The latest pattern, if it ran out of time: the list and the marks ask for each one in turn. */
const GIVEN_UP = new WeakMap<Model, string>();

/**
 * The operations, values, weights and blocks of all graphs that match; docs/search.md has the language.
 * Better matches come first; among equals, operations do, in the file's order and constants last. Throws an
 * `InputError` that says what is wrong with a query.
 */
export function search(
  model: Model,
  { text, operator }: SearchQuery,
  inferred: InferredTypes = [],
): ElementRef[] {
  if (text.trim() === '' && operator === undefined) return [];
  const names = new Names(model, inferred);
  const steps = parseQuery(text, names);
  const [only, ...others] = steps.flat();
  // Beside other terms, `block:` narrows them down to the operations in blocks.
  const isForBlocks =
    only?.kind === 'field' && only.clause.field === 'block' && others.length === 0;
  if (isForBlocks && !only.isNegated && !isNegative(only.clause) && operator === undefined)
    return blocksOfKinds(model, kindsIn(only.clause));

  const find = (): ElementRef[] =>
    steps.length > 1 ? findChains(steps, names) : findElements(steps[0], names);

  const mayHavePattern = /[/*]/.test(text);
  const hits = mayHavePattern ? inTime(model, text, find) : find();
  if (operator === undefined) return hits;
  return hits.filter(
    ({ kind, id }) => kind === 'operation' && model.operations[id].operator.name === operator,
  );
}

function findElements(step: Step, names: Names): ElementRef[] {
  const { operations, values } = names.model;
  const { operation, value } = conditionOf(step, names, 'alone');
  const words = step.flatMap((term) => (term.kind === 'word' && !term.isNegated ? term.text : []));
  const phrase = fold(words.join(' '));

  const byMatch: ElementRef[][] = [[], [], []];
  const found = operation ? operations.filter(operation) : [];
  for (const { id } of [
    ...found.filter((each) => !isConstant(each)),
    ...found.filter(isConstant),
  ]) {
    const match = Math.min(
      matchOf(phrase, names.operations[id], names.operators[id]),
      matchOf(phrase, names.aliases.at(id) ?? '', ''),
    );
    byMatch[match].push({ kind: 'operation', id });
  }
  for (const { id } of value ? values.filter(value) : []) {
    byMatch[matchOf(phrase, names.values[id], '')].push({ kind: 'value', id });
  }
  const blocks = words.length === step.length ? blocksOfKinds(names.model, kindsNamed(phrase)) : [];
  if (blocks.length === 0) return byMatch[0].concat(byMatch[1], byMatch[2]);
  const hits = byMatch[0].concat(blocks, byMatch[1], byMatch[2]);
  return [...new Map(hits.map((hit) => [elementKey(hit), hit])).values()];
}

function findChains(steps: readonly Step[], names: Names): ElementRef[] {
  const tests = steps.map((step, i) => {
    const { operation } = conditionOf(step, names, 'in a chain');
    if (operation) return operation;
    throw new InputError(`step ${i + 1} of the chain finds only values; chains join operations`);
  });
  return operationsOnChains(names.model, tests).map(({ id }) => ({ kind: 'operation', id }));
}

/** A regular expression can backtrack for years, and only `vm` can interrupt one. */
function inTime(model: Model, text: string, find: () => ElementRef[]): ElementRef[] {
  if (GIVEN_UP.get(model) === text) throw new InputError(TOO_SLOW);
  GIVEN_UP.delete(model);
  try {
    const timeout = Math.ceil(PATTERN_TIME + model.operations.length / 100);
    return vm.runInNewContext('find()', { find }, { timeout }) as ElementRef[];
  } catch (error) {
    if ((error as NodeJS.ErrnoException).code !== 'ERR_SCRIPT_EXECUTION_TIMEOUT') throw error;
    GIVEN_UP.set(model, text);
    throw new InputError(TOO_SLOW);
  }
}

type StepRole = 'alone' | 'in a chain';

/** The condition that one step of a query puts on an element. */
function conditionOf(step: Step, names: Names, place: StepRole): ElementCondition {
  const conditions = step.map((term) => {
    const condition = termCondition(term, names, place);
    return term.isNegated ? negation(condition, names.model) : condition;
  });
  return allOf(conditions, names.model);
}

function termCondition(term: Term, names: Names, place: StepRole): Condition {
  if (term.kind === 'field') return term.field.condition(term.clause, names);
  if (term.kind === 'pattern') return byText(textTest(term.text, 'part'), names);
  const word = fold(term.text);
  if (place === 'alone') return byText((text) => text.includes(word), names);

  // `Mul > Add` must not find a MatMul, by its operator or by its name.
  if (names.hasOperator(word)) return { operation: ({ id }) => names.operators[id] === word };
  const wholeWord = wholeWordExpression(word);
  return byText((text) => wholeWord.test(text), names);
}

function byText(fits: Test<string>, names: Names): Condition {
  const { operators, values } = names;
  return {
    operation: ({ id }) => fits(operators[id]) || names.isNamed(id, fits),
    value: ({ id }) => fits(values[id]),
  };
}

/** Finds the word where no further letters are joined to it. */
function wholeWordExpression(word: string): RegExp {
  const start = /^[a-z]/.test(word) ? '(?<![a-z])' : '';
  const end = /[a-z]$/.test(word) ? '(?![a-z])' : '';
  return new RegExp(start + escapeForExpression(word) + end);
}

/**
 * The operations, in the file's order, that lie on a path on which each step reads a result of the
 * step before. Paths are never listed, since a graph with many forks has too many.
 */
function operationsOnChains(model: Model, steps: readonly Test<Operation>[]): Operation[] {
  // Forwards: for each step, the operations that the steps before it lead to.
  const reached: Operation[][] = [];
  for (const holds of steps) {
    const before = reached.at(-1);
    reached.push(joined(model, before, 'outputs', model.operations, 'inputs').filter(holds));
  }

  // Backwards: of those, the ones from which the chain goes on to its end.
  const isMember = new Uint8Array(model.operations.length);
  let after: readonly Operation[] | undefined;
  for (const candidates of reached.toReversed()) {
    after = joined(model, after, 'inputs', candidates, 'outputs');
    for (const { id } of after) isMember[id] = 1;
  }
  return model.operations.filter(({ id }) => isMember[id]);
}

type Side = 'inputs' | 'outputs';

/** The candidates that share a value with the neighbouring step; all, if there is no such step. */
function joined(
  { values }: Model,
  neighbours: readonly Operation[] | undefined,
  theirSide: Side,
  candidates: readonly Operation[],
  ownSide: Side,
): readonly Operation[] {
  if (!neighbours) return candidates;
  // An argument that is left out has a negative id, which a typed array does not store.
  const isShared = new Uint8Array(values.length);
  for (const neighbour of neighbours) for (const id of neighbour[theirSide]) isShared[id] = 1;
  const links = (id: ValueId): boolean => isShared[id] === 1;
  return candidates.filter((candidate) => candidate[ownSide].some(links));
}
