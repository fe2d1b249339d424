import { allOf, negation, type Condition, type ElementCondition } from './condition';
import type { Names } from './names';
import { escapeForExpression, textTest, type Test } from './operands';
import type { Step, Term } from './query';
import { fold } from './terms';

type Place = 'alone' | 'in a chain';

/** What one step of a query asks of an element. */
export function conditionOf(step: Step, names: Names, place: Place): ElementCondition {
  const conditions = step.map((term) => {
    const condition = termCondition(term, names, place);
    return term.isNegated ? negation(condition, names.model) : condition;
  });
  return allOf(conditions, names.model);
}

function termCondition(term: Term, names: Names, place: Place): Condition {
  if (term.kind === 'field') return term.field.condition(term.clause, names);
  if (term.kind === 'pattern') return byText(textTest(term.text, 'part'), names);
  const word = fold(term.text);
  if (place === 'alone') return byText((text) => text.includes(word), names);

  // `Mul > Add` must not find a MatMul, by its operator or by its name.
  if (names.hasOperator(word)) return { operation: ({ id }) => names.operators[id] === word };
  const wholeWord = wholeWordExpression(word);
  return byText((text) => wholeWord.test(text), names);
}

function byText(fits: Test<string>, { operations, operators, values }: Names): Condition {
  return {
    operation: ({ id }) => fits(operators[id]) || fits(operations[id]),
    value: ({ id }) => fits(values[id]),
  };
}

/** Finds the word where no further letters are joined to it. */
function wholeWordExpression(word: string): RegExp {
  const start = /^[a-z]/.test(word) ? '(?<![a-z])' : '';
  const end = /[a-z]$/.test(word) ? '(?![a-z])' : '';
  return new RegExp(start + escapeForExpression(word) + end);
}
