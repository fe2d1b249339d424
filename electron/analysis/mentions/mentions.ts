// Finds what an error message or a log is about, by the model's names that occur in it.
import { stripVTControlCharacters } from 'node:util';
import { elementKey, type ElementRef } from '../../contract/element';
import { NONE, type Model, type OperationId } from '../../model/model';
import { Severity, severityOf } from './context';
import { Line, type Mention } from './line';

export interface Mentioned {
  /** The likeliest first. */
  readonly elements: readonly ElementRef[];
  /** Says why the elements are only a guess, or why there are none. */
  readonly doubt?: string;
}

/** With fewer words and no punctuation, a text is a filter. */
const MIN_PHRASE_WORDS = 3;
/** Only about a text of so many words is anything guessed. */
const MIN_MESSAGE_WORDS = 5;
const PUNCTUATION = /['"`‘“:,;([{]/;

const NOTHING_NAMED = 'The text names nothing in this model';

/** Undefined if the text names nothing and is too short to be a message. */
export function mentionedIn(model: Model, text: string): Mentioned | undefined {
  const words = text.trim().split(/\s+/, MIN_MESSAGE_WORDS).length;
  if (words < MIN_PHRASE_WORDS && !PUNCTUATION.test(text)) return undefined;

  const [errors, unmarked, chatter] = linesBySeverity(model, text);
  const prominent = [...namesIn(errors), ...namesIn(unmarked)];
  const named = prominent.filter(({ evidence }) => evidence > 0);
  if (named.length > 0) return { elements: elementsOf(model, named) };

  const isMessage = words === MIN_MESSAGE_WORDS;
  const guess = isMessage ? guessFrom(model, errors) : undefined;
  if (guess) return guess;
  const aside = namesIn(chatter).filter(({ evidence }) => evidence > 0);
  if (aside.length > 0) {
    const doubt = 'The errors in the text name nothing in this model, but its other lines do.';
    return { elements: elementsOf(model, aside), doubt: errors.length > 0 ? doubt : undefined };
  }
  if (!isMessage) return undefined;
  return guessFrom(model, [...unmarked, ...chatter]) ?? guessFromWords(model, prominent);
}

/** The errors, the lines without a level, and the rest. */
function linesBySeverity(model: Model, text: string): Line[][] {
  // Terminals colour a log, and JSON escapes it.
  const plain = stripVTControlCharacters(text).replaceAll('\\/', '/');
  const lines: Line[][] = [[], [], []];
  for (const line of new Set(plain.split(/[\r\n]+|\\n/))) {
    lines[Severity.error - severityOf(line)].push(new Line(model, line));
  }
  return lines;
}

function namesIn(lines: readonly Line[]): Mention[] {
  return lines.flatMap((line) => line.names()).sort((a, b) => b.evidence - a.evidence);
}

function guessFrom(model: Model, lines: readonly Line[]): Mentioned | undefined {
  const stems = lines.flatMap((line) => line.stems());
  if (stems.length > 0) {
    const doubt = `${NOTHING_NAMED}, but has a name that is derived from “${stems[0].name}”.`;
    return { elements: elementsOf(model, stems), doubt };
  }
  const operator = lines.flatMap((line) => line.operators()).at(0);
  if (operator === undefined) return undefined;
  const ids = model.columns.operationsWhere(({ name }) => name === operator);
  const doubt = `The text names no operation of this model, only the operator ${operator}.`;
  return { elements: ids.map((id) => ({ kind: 'operation', id })), doubt };
}

function guessFromWords(model: Model, words: readonly Mention[]): Mentioned {
  const unless = words.length > 0 ? `, unless its word “${words[0].name}” is meant as a name` : '';
  return { elements: elementsOf(model, words), doubt: `${NOTHING_NAMED}${unless}.` };
}

/**
 * Each element once, and no result beside the operation that makes it. A loop or branch fails
 * because something in it did, so it comes after what it holds.
 */
function elementsOf(model: Model, mentions: readonly Mention[]): ElementRef[] {
  const all = mentions.flatMap(({ elements }) => elements);
  const distinct = [...new Map(all.map((each) => [elementKey(each), each])).values()];
  const operations = new Set(distinct.flatMap(({ kind, id }) => (kind === 'operation' ? id : [])));
  const owners = new Set([...operations].flatMap((id) => ownersOf(model, id)));
  const rank = ({ kind, id }: ElementRef): number => Number(kind === 'operation' && owners.has(id));
  return distinct
    .filter(({ kind, id }) => kind !== 'value' || !operations.has(model.values[id].producer))
    .sort((a, b) => rank(a) - rank(b));
}

function ownersOf(model: Model, id: OperationId): OperationId[] {
  const { owner } = model.graphs[model.operations[id].graph];
  return owner === NONE ? [] : [owner, ...ownersOf(model, owner)];
}
