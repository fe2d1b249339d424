// A runtime's list of operators, as people write and save one.
import { InputError } from '../../io/input-error';
import { NONE, type Model, type Operation } from '../../model/model';
import type { Operator } from '../../model/operator';
import { takeCensus } from '../census';

export interface Supported {
  /** How many different names the list has. */
  readonly count: number;
  supports(operator: Operator): boolean;
}

const ENCODINGS: Partial<Record<number, string>> = { 0xff: 'utf-16le', 0xfe: 'utf-16be' };
const COMMENT = /(#|\/\/).*/;
const SEPARATOR = /[\s,;|]+/;
/** Quotes, and the brackets and bullets of JSON, Python and Markdown. */
const DECORATION = /["'`“”‘’„[\]{}\u200b\ufeff]|^\s*[-*•]\s/g;
const NAME = /^[\w.:/-]*[a-z][\w.:/-]*$/i;

/** Throws an `InputError` if the file is no list of names. */
export function parseSupported(file: string | Uint8Array): Supported {
  const text = typeof file === 'string' ? file : decode(file);
  if (text.includes('\0')) throw new InputError('it is not a text file');
  const lines = text
    .split(/\r\n?|\n/)
    .map((line) => line.replace(COMMENT, '').replace(DECORATION, ' ').trim())
    .filter((line) => line !== '' && !/^sep=.?$/i.test(line));
  const rows = lines.map((line) => line.split(SEPARATOR).filter((cell) => cell !== ''));
  const cells = isTable(rows) ? rows.flatMap((row) => row.slice(0, 1)) : rows.flat();
  const names = new Set(cells.filter((cell) => NAME.test(cell)).map(canonical));
  if (names.size === 0) throw new InputError('it lists no operators');
  return {
    count: names.size,
    supports: (operator) => spellingsOf(operator).some((spelling) => names.has(spelling)),
  };
}

/** The operations that the runtime itself would have to run, and cannot. */
export function unsupportedOperations(model: Model, supported: Supported): Operation[] {
  const answers = new Map<Operator, boolean>();
  return takeCensus(model).own.filter(({ operator, callee }) => {
    const needsKernel = !['constant', 'terminal', 'delegate'].includes(operator.trait ?? '');
    if (!needsKernel || callee !== NONE) return false;
    if (!answers.has(operator)) answers.set(operator, supported.supports(operator));
    return !answers.get(operator);
  });
}

/** An origin starts with the domain, as in “ai.onnx v13”. */
export function domainOf({ origin }: Operator): string | undefined {
  return origin?.split(' ')[0];
}

/** Windows tools save UTF-16, with a byte-order mark. */
function decode(bytes: Uint8Array): string {
  return new TextDecoder(ENCODINGS[bytes[0]] ?? 'utf-8').decode(bytes);
}

/** A list of names has each name once. A table's further columns repeat, or hold numbers. */
function isTable(rows: readonly (readonly string[])[]): boolean {
  if (rows.length < 2) return false;
  if (/^(op|operator|operation)s?(_?(name|type))?$|^name$/i.test(rows[0][0]) && rows[0].length > 1)
    return true;
  const seconds = rows.flatMap((row) => row.slice(1, 2));
  const isNoName = (cell: string): boolean => !NAME.test(cell);
  return (
    seconds.length === rows.length &&
    (seconds.every(isNoName) || new Set(seconds).size * 2 <= rows.length)
  );
}

/** People write `ai.onnx::Conv`, `ai.onnx:Conv` and `ai.onnx.Conv`, in any case. */
function canonical(name: string): string {
  return name.toLowerCase().replace(/[:/]+/g, '.').replace(/^\./, '');
}

/** With and without its domain or namespace, and with and without an overload. */
function spellingsOf(operator: Operator): string[] {
  const { name } = operator;
  const domain = domainOf(operator);
  const [, namespace, local] = /^(?:(.*)::)?(.*)$/s.exec(name) ?? [];
  const locals = namespace ? [local, local.split('.')[0]] : [local, local.replace(/^.*\./, '')];
  const prefixes = ['', namespace, domain, domain?.replace(/^ai\./, '')];
  return prefixes.flatMap((prefix) =>
    prefix === undefined ? [] : locals.map((each) => canonical(`${prefix}.${each}`)),
  );
}
