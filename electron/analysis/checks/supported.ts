// A runtime's list of operators, as people write and save one.
import { parseDelimited } from '../../io/delimited';
import { InputError } from '../../io/input-error';
import { decodeText } from '../../io/text';
import { cached } from '../../model/memoize';
import { NONE, type Model, type Operation } from '../../model/model';
import type { Operator } from '../../model/operator';
import { findDelegated } from '../operator-counts';

export interface Supported {
  /** How many different names the list has. */
  readonly count: number;
  supports(operator: Operator): boolean;
}

const QUOTED_OR_COMMENT = /("[^"\r\n]*")|(?:#|\/\/).*/g;
const HEADING = /^((op|operator|operation)s?([ _]?(name|type))?|name)$/i;
const SEPARATOR = /[\s,;|]+/;
/** Quotes, and the brackets and bullets of JSON, Python and Markdown. */
const DECORATION = /["'`“”‘’„[\]{}\u200b]|^\s*[-*•]\s/g;
const NAME = /^[\w.:/-]*[a-z][\w.:/-]*$/i;

const WITHOUT_KERNEL = ['implied', 'constant', 'terminal', 'closing', 'delegate'];

/** Throws an `InputError` if the file is no list of names. */
export function parseSupported(file: string | Uint8Array): Supported {
  const text = typeof file === 'string' ? file : decodeText(file);
  if (text.includes('\0')) throw new InputError('it is not a text file');
  const table = parseDelimited(text.replace(QUOTED_OR_COMMENT, '$1'), isHeading);
  const rows = table.rows
    .map((row) => row.map((cell) => cell.replace(DECORATION, ' ').trim()))
    .filter((row) => row.some(Boolean));
  const cells = headedColumn(rows) ?? namesIn(rows);
  const names = new Set(cells.filter((cell) => NAME.test(cell)).map(canonical));
  if (names.size === 0) throw new InputError('it lists no operators');
  return {
    count: names.size,
    supports: (operator) => spellingsOf(operator).some((spelling) => names.has(spelling)),
  };
}

/** The operations that the runtime itself would have to run, and cannot. */
export function unsupportedOperations(model: Model, supported: Supported): Operation[] {
  const lacks = cached(
    (operator: Operator) =>
      !WITHOUT_KERNEL.includes(operator.trait ?? '') && !supported.supports(operator),
  );
  const isDelegated = findDelegated(model);
  return model.operations.filter(
    ({ operator, callee, graph }) => !isDelegated[graph] && callee === NONE && lacks(operator),
  );
}

/** An origin starts with the domain, as in “ai.onnx v13”. */
export function domainOf({ origin }: Operator): string | undefined {
  return origin?.split(' ')[0];
}

function isHeading(cell: string): boolean {
  return HEADING.test(cell);
}

/** The operators of a table whose heading says where they are. Titles may come before that. */
function headedColumn(rows: readonly string[][]): string[] | undefined {
  const head = rows.findIndex((row) => row.length > 1 && row.some(isHeading));
  if (head < 0) return undefined;
  const column = rows[head].findIndex(isHeading);
  return rows.slice(head + 1).flatMap((row) => row[column] ?? []);
}

/** A list has each name once. In a table, the second column repeats itself or holds numbers. */
function namesIn(table: readonly string[][]): string[] {
  const rows = table.map((row) => row.flatMap((cell) => cell.split(SEPARATOR)).filter(Boolean));
  const seconds = rows.flatMap((row) => row.slice(1, 2));
  const holdsNoNames =
    new Set(seconds).size * 2 <= rows.length || seconds.every((cell) => !NAME.test(cell));
  const isTable = rows.length > 1 && seconds.length === rows.length && holdsNoNames;
  return isTable ? rows.map(([first]) => first) : rows.flat();
}

/** People write `ai.onnx::Conv`, `ai.onnx:Conv` and `ai.onnx.Conv`, in any case. */
function canonical(name: string): string {
  return name.toLowerCase().replace(/[:/]+/g, '.').replace(/^\./, '');
}

/** An operator's name with and without its domain or namespace, and its overload. */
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
