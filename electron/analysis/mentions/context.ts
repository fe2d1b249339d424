// What the text around a name says about it. This is the vocabulary that all runtimes' messages
// share, and never the wording of one message.

/** A stretch of a line. */
export interface Span {
  readonly line: string;
  readonly start: number;
  readonly end: number;
}

const CONTEXT_LENGTH = 24;
const WORD = String.raw`[\p{L}\p{N}_]`;
/** Chinese and Japanese put no spaces around a name. */
const LETTER = String.raw`(?![\p{sc=Han}\p{sc=Hiragana}\p{sc=Katakana}])${WORD}`;
const QUOTE = String.raw`\\*['"\x60‘’“”]`;

/** Not within a word, a file's path, `a.b` or `a::b`. */
const STARTS = new RegExp(String.raw`(?<!${LETTER}|[/\\]|\w[.#-]|\w::)\S`, 'gu');
const ENDS = new RegExp(String.raw`(?!${LETTER}|/|[.#-]\w|::|:\d)`, 'uy');
/** A suffix of digits would make it the name of another operation. */
const SUFFIX = /[_/.][a-z]/iy;

const OPENING = String.raw`\s*([:=(]?)\s*(?:${QUOTE})?$`;
const OPERATION_LABEL = new RegExp(String.raw`\b(?:operation|node|layer|name)${OPENING}`, 'i');
const VALUE_LABEL = new RegExp(
  String.raw`\b(?:input|output|tensor|value|blob|initializer|weight|named)${OPENING}`,
  'i',
);
const OTHER_LABEL = new RegExp(
  String.raw`(?:\b|_)(?:param|parameter|attribute|argument|type|op|function|method)${OPENING}`,
  'i',
);
const OPERATOR_BEFORE = new RegExp(
  String.raw`(?:\b(?:op|operator|op_?type)|:(?=:))${OPENING}`,
  'i',
);
const OPERATOR_AFTER = /^['"]?(?:\(\d+\))? (?:node|op|operator|operation|layer|->)(?!\w)/i;
const QUOTE_BEFORE = new RegExp(`${QUOTE}$`);
const QUOTE_AFTER = new RegExp(`^${QUOTE}`);

/** What each sign adds to the evidence that a name is meant as one. */
const Evidence = { quoted: 1, valueLabel: 1, distinctive: 2, operationLabel: 5 } as const;

export const Severity = { chatter: 0, unmarked: 1, error: 2 } as const;

/** A logger's level, as in `[W]`, `[I:onnxruntime`, `E 00:00:01` or `WARNING:`. */
const LEVEL =
  /\[([VDIWEF])(?:\]|:\w)|^[\d\s:.-]*([VDIWEF]) (?:\d|\w+ ?:)|\b(VERBOSE|DEBUG|INFO|WARNING|ERROR|FATAL)\b/;
/** A line's level comes after no more than a time and a logger's name. */
const HEADER_LENGTH = 60;
const FAILURE =
  /error|exception|\b(?:fail|fatal|invalid|unable|cannot|could not|missing|mismatch|unsupported|not (?:found|supported))/i;

/** The places in a line where a name may start. */
export function startsIn(line: string): number[] {
  return Array.from(line.matchAll(STARTS), ({ index }) => index);
}

export function endsName(line: string, end: number): boolean {
  ENDS.lastIndex = end;
  return ENDS.test(line);
}

/** Optimizers name what they make after what it replaces, as in `conv_1_nchwc`. */
export function startsSuffix(line: string, end: number): boolean {
  SUFFIX.lastIndex = end;
  return SUFFIX.test(line);
}

/** Whether no sentence would have this as a word or a number. */
export function isDistinctive(name: string): boolean {
  return /\p{L}/u.test(name) && /\P{L}|\p{Ll}\p{Lu}/u.test(name);
}

/**
 * How much says that a span is meant as a name: 0 for what may as well be a word of the sentence,
 * and undefined for what is one.
 */
export function evidenceFor(span: Span, isDistinct: boolean): number | undefined {
  const [before, after] = around(span);
  const isQuoted = QUOTE_BEFORE.test(before) && QUOTE_AFTER.test(after);
  const [operation, value] = [OPERATION_LABEL.exec(before), VALUE_LABEL.exec(before)];
  if (!isDistinct && OTHER_LABEL.test(before)) return undefined;

  // In "node input is empty" and "input 0", what follows the label is no name.
  const isSetOff = Boolean((operation ?? value)?.[1]) || (operation && after.startsWith(':'));
  if (!isDistinct && !isQuoted && !isSetOff) {
    return /\p{L}/u.test(span.line.slice(span.start, span.end)) ? 0 : undefined;
  }
  return (
    (isQuoted ? Evidence.quoted : 0) +
    (isDistinct ? Evidence.distinctive : 0) +
    (operation ? Evidence.operationLabel : 0) +
    (value ? Evidence.valueLabel : 0)
  );
}

/** As in "Reshape node" or "op: Mod". */
export function isCalledOperator(span: Span): boolean {
  const [before, after] = around(span);
  return OPERATOR_BEFORE.test(before) || OPERATOR_AFTER.test(after);
}

export function severityOf(line: string): number {
  const level = LEVEL.exec(line.slice(0, HEADER_LENGTH))?.slice(1).join('');
  if (level) return /^[EF]/.test(level) ? Severity.error : Severity.chatter;
  return FAILURE.test(line) ? Severity.error : Severity.unmarked;
}

function around({ line, start, end }: Span): [before: string, after: string] {
  return [
    line.slice(Math.max(start - CONTEXT_LENGTH, 0), start),
    line.slice(end, end + CONTEXT_LENGTH),
  ];
}
