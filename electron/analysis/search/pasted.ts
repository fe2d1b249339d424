// Tells a query from text that was pasted in its place.
import type { Model } from '../../model/model';
import { FIELDS } from './fields';
import { Names } from './names';
import { isPattern } from './operands';

/** A term, taken together with those that an arrow or a comparison joins to it. */
const TERM = /(?:"(?:[^"\\]|\\.)*"|:\[[^\]]*\]|\s*(?:->|[<>!]?=|[<>])\s*|\S)+/g;
const FIELD = /^([a-z]+)(?:\s*[:<>=!]|$)/;
/** A negation, a number or a chain. */
const SYNTAX = /^-|^\P{L}*$|>/u;
const PUNCTUATION = /['`‘“([{]|::/;

/** No query is as long, and each of its words would cost a pass over all names. */
const MAX_LENGTH = 10_000;
const MAX_WORDS = 40;
/** So many words are a sentence, which is known without a look at the names. */
const SENTENCE_WORDS = 12;

/** Whether a text is too long to be searched for as a query. */
export function isTooLong(text: string): boolean {
  return text.length > MAX_LENGTH || wordsOf(text).length > MAX_WORDS;
}

/**
 * Whether a text is a path, a quoted name or a message. A query has no use for a word that occurs
 * in no name: one may be a slip, but not two, or one in quotes or brackets.
 */
export function isPasted(model: Model, text: string): boolean {
  if (isTooLong(text) || /\s\/\s/.test(text)) return true;
  const words = wordsOf(text);
  if (words.length >= SENTENCE_WORDS) return true;
  if (words.length < 2 && !words.some((word) => PUNCTUATION.test(word))) return false;

  const names = new Names(model, []);
  let strays = 0;
  return words.some((word) => !names.contain(word) && (++strays > 1 || PUNCTUATION.test(word)));
}

/** The terms that use none of the syntax of queries. */
function wordsOf(text: string): string[] {
  return [...new Set(text.match(TERM))]
    .filter((term) => !SYNTAX.test(term) && !isPattern(term))
    .filter((term) => !FIELDS.has(FIELD.exec(term)?.[1] ?? ''))
    .map((term) => term.replace(/^"|"$/g, ''));
}
