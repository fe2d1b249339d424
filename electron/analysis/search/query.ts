// The syntax of a query. What its fields mean is in fields.ts.
import { InputError } from '../../io/input-error';
import { FIELDS, type Field } from './fields';
import type { Names } from './names';
import { isPattern, unquote, type Clause, type Relation } from './operands';

export type Term = { readonly isNegated: boolean } &
  /** `word` occurs as it is, and `pattern` is a wildcard pattern or a regular expression. */
  (
    | { readonly kind: 'word' | 'pattern'; readonly text: string }
    | { readonly kind: 'field'; readonly field: Field; readonly clause: Clause }
  );

/** Terms that must all hold for one element. Several steps are a chain of operations. */
export type Step = readonly Term[];

const QUOTED = String.raw`"(?:[^"\\]|\\.)*"`;
const REGULAR = String.raw`/\S+/(?=\s|$)`;
const BRACKETED = String.raw`\[[^\]]*\]`;
const BARE = String.raw`(?:(?!->)[^\s>])*`;
const OPERAND = `${QUOTED}|${REGULAR}|${BRACKETED}|${BARE}`;

const TOKENS = {
  space: /\s*/y,
  arrow: /->|>/y,
  /** Before a digit, `-` is a sign or part of a name. */
  negation: /-(?=[\p{L}"/*_])/uy,
  untilSpace: /\S+/y,
  field: /([a-z]+)(?=:[^:]|:$|\s*(?:!=|[<>=]))/y,
  /** A colon and a name, as in `attr:group>1`. */
  key: /:((?:(?!->)[^\s<>=!:])*)/y,
  /** Only before a number is `>` a comparison. Elsewhere it is the arrow of a chain. */
  comparison: /\s*(!=|[<>]=|<|=|>(?=\s*-?\.?\d))\s*/y,
  colon: /:(!=|[<>]=?|=)?/y,
  operand: new RegExp(OPERAND, 'y'),
  word: new RegExp(`${QUOTED}|${REGULAR}|${BARE}`, 'y'),
};

/** Names such as `input:0` and `onnx::Add` are ordinary; this is more likely a misspelt field. */
const LIKE_A_FIELD = /^([a-z]+)(?::[^\d:]|[<=]|!=|>[=\d])/i;
const ONLY_A_WORD = /^[\w.]*$/;

/**
 * Throws an `InputError` that says what is wrong. Any string can be a name, so text that occurs
 * in one of `names` is never taken for syntax.
 */
export function parseQuery(text: string, names: Names): Step[] {
  const query = text.trim();
  if (ONLY_A_WORD.test(query) || names.contain(query)) {
    const words = query.split(/\s+/).filter(Boolean);
    return [words.map((word) => ({ kind: 'word', text: word, isNegated: false }))];
  }
  return new Parser(query, names).steps();
}

class Parser {
  private position = 0;

  constructor(
    private readonly text: string,
    private readonly names: Names,
  ) {}

  steps(): Step[] {
    const steps: Term[][] = [[]];
    while (this.position < this.text.length) {
      if (this.take('arrow')) steps.push([]);
      else steps[steps.length - 1].push(this.term());
      this.take('space');
    }
    if (steps.some((step) => step.length === 0)) {
      throw new InputError('“>” needs a step on each side, as in MatMul > Add');
    }
    return steps;
  }

  private term(): Term {
    const isNegated = this.take('negation') !== undefined;
    const typed = this.peek('untilSpace')?.[0] ?? '';
    if (typed !== '*' && !ONLY_A_WORD.test(typed) && this.names.contain(typed)) {
      this.take('untilSpace');
      return { kind: 'word', text: typed, isNegated };
    }
    const question = this.field();
    if (question) return { kind: 'field', ...question, isNegated };

    const misspelt = LIKE_A_FIELD.exec(typed)?.[1];
    if (misspelt) {
      const fields = [...FIELDS.keys()].join(', ');
      const error = `no name has “${typed}” in it, and “${misspelt}” is not a field`;
      throw new InputError(`${error}; the fields are ${fields}`);
    }
    const word = this.take('word')?.[0] ?? '';
    if (isPattern(word)) return { kind: 'pattern', text: word, isNegated };
    return { kind: 'word', text: unquote(word), isNegated };
  }

  private field(): { field: Field; clause: Clause } | undefined {
    const start = this.position;
    const name = this.take('field')?.[1] ?? '';
    const field = FIELDS.get(name);
    const key = field?.hasKey ? this.take('key')?.[1] : undefined;
    const sign = field && (this.take('comparison') ?? this.take('colon'));
    if (!field || (!sign && key === undefined)) {
      // `shape>gather` is a chain, and `rank>four` a mistake.
      if (field && !this.names.hasOperator(name) && this.text[this.position] === '>') {
        throw new InputError(`“${name}>” needs a number after it`);
      }
      this.position = start;
      return undefined;
    }

    const operand = sign ? (this.take('operand')?.[0] ?? '') : '';
    const text = this.text.slice(start, this.position).trim();
    if ((sign && operand === '') || (field.hasKey && !key)) {
      throw new InputError(`“${text}” is incomplete; write it like ${field.example}`);
    }
    const relation = (sign?.[1] ?? ':') as Relation;
    return { field, clause: { text, field: name, key, relation, operand } };
  }

  private peek(token: keyof typeof TOKENS): RegExpExecArray | undefined {
    TOKENS[token].lastIndex = this.position;
    return TOKENS[token].exec(this.text) ?? undefined;
  }

  private take(token: keyof typeof TOKENS): RegExpExecArray | undefined {
    const match = this.peek(token);
    this.position += match?.[0].length ?? 0;
    return match;
  }
}
