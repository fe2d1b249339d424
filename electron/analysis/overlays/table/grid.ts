// A user's table as rows of cells, whichever way it was saved.
import { max } from 'd3';
import type { Aggregation } from '../../../contract/measures-api';
import { isObject, parseJson, type JsonObject } from '../../../io/json';
import type { DecimalMark } from '../../../io/written-number';

/** Only JSON has cells that are numbers already. */
export type Cell = string | number;
export type GridRow = readonly Cell[];

/** The user's choices, which replace the guesses. */
export interface TableOptions {
  /** The decimal mark settles numbers such as “1,234”. */
  readonly decimalMark?: DecimalMark;
  aggregationOf?(title: string): Partial<Aggregation> | undefined;
}

export interface Grid extends TableOptions {
  readonly rows: readonly GridRow[];
  /** The first row holds the keys of JSON records. Otherwise any row may be the headings, or none. */
  readonly isKeyed: boolean;
  /** The decimal mark that goes with this way of saving, if its numbers show none. */
  readonly usualMark?: DecimalMark;
}

const STRING_OR_NON_FINITE = /"[^"\\]*(?:\\.[^"\\]*)*"|(-?Infinity|NaN)/g;

/** Parses JSON, also with one record on each line, and with the NaN that Python writes. */
export function parseLooseJson(text: string, fileName: string): unknown {
  const strict = text.replace(STRING_OR_NON_FINITE, (all, word) => (word ? `"${all}"` : all));
  const isLines = /^\s*\{.*\}\s*\n\s*\{/.test(strict);
  return parseJson(isLines ? `[${strict.replace(/\}\s*\n\s*\{/g, '},{')}]` : strict, fileName);
}

/** The table in some JSON; undefined if it is nested more deeply, as every model's is. */
export function jsonGrid(json: unknown): Grid | undefined {
  if (Array.isArray(json)) {
    if (json.every(isRecord)) return recordGrid(json);
    return json.every(isList) ? grid(json, false) : undefined;
  }
  if (!isObject(json)) return undefined;

  const members = Object.entries(json);
  const values = Object.values(json);
  if (values.every(isScalar)) return grid([['', 'Value'], ...members], true);
  if (values.every(isRecord)) {
    return recordGrid(members.map(([name, record]) => ({ '': name, ...(record as JsonObject) })));
  }
  if (values.every(isList))
    return grid(
      members.map((member) => member.flat()),
      false,
    );

  // The table may lie under a key, beside a few facts about it. A model's graph holds lists.
  const nested = values.filter((value) => !isScalar(value));
  if (nested.length > 1 || Object.values(nested[0] as object).some(Array.isArray)) return undefined;
  return jsonGrid(nested[0]);
}

export function widthOf(rows: readonly GridRow[]): number {
  return max(rows, (row) => row.length) ?? 0;
}

export function transposed({ rows, ...rest }: Grid): Grid {
  const columns = Array.from({ length: widthOf(rows) }, (_, column) =>
    rows.map((row) => row[column] ?? ''),
  );
  return { ...rest, rows: columns, isKeyed: false };
}

function recordGrid(records: readonly JsonObject[]): Grid {
  const keys = [...new Set(records.flatMap(Object.keys))];
  const cellsOf = (record: JsonObject): unknown[] =>
    keys.map((key) => (Object.hasOwn(record, key) ? record[key] : ''));
  return grid([keys, ...records.map(cellsOf)], true);
}

function grid(rows: readonly unknown[][], isKeyed: boolean): Grid {
  return { rows: rows.map((row) => row.map(cellOf)), isKeyed, usualMark: '.' };
}

function cellOf(value: unknown): Cell {
  if (typeof value === 'number') return value;
  if (typeof value === 'string') return value.trim();
  return value === null ? '' : JSON.stringify(value);
}

function isScalar(value: unknown): boolean {
  return typeof value !== 'object' || value === null;
}

function isList(value: unknown): value is unknown[] {
  return Array.isArray(value) && value.every(isScalar);
}

/** A record's fields are plain, or short lists such as a shape; only a path may be more. */
function isRecord(value: unknown): value is JsonObject {
  const isPlain = ([key, field]: [string, unknown]): boolean =>
    isScalar(field) || isList(field) || /^(path|components)$/i.test(key);
  return isObject(value) && Object.entries(value).every(isPlain);
}
