import vm from 'node:vm';
import type { SearchQuery } from '../../contract/document-api';
import type { ElementRef } from '../../contract/element';
import { InputError } from '../../io/input-error';
import type { Model } from '../../model/model';
import type { InferredTypes } from '../../model/typing';
import { isConstant } from '../census';
import { operationsOnChains } from './chains';
import { Names } from './names';
import { parseQuery, type Step } from './query';
import { conditionOf } from './steps';
import { fold, matchOf } from './terms';

export { Terms } from './terms';

/** A pattern may take this many milliseconds, and one more for every hundred operations. */
const PATTERN_TIME = 1000;

const TOO_SLOW = 'the pattern takes too long; avoid repeats within repeats, as in (a+)+';

/** The latest pattern, if it ran out of time: the list and the marks ask for each one in turn. */
const GIVEN_UP = new WeakMap<Model, string>();

/**
 * The operations, values and weights of all graphs that match; docs/search.md has the language.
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
    const match = matchOf(phrase, names.operations[id], names.operators[id]);
    byMatch[match].push({ kind: 'operation', id });
  }
  for (const { id } of value ? values.filter(value) : []) {
    byMatch[matchOf(phrase, names.values[id], '')].push({ kind: 'value', id });
  }
  return byMatch[0].concat(byMatch[1], byMatch[2]);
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
