import fs from 'node:fs';
import path from 'node:path';
import { load } from 'js-yaml';
import { ROOT } from '../setup/process.js';

const TABLE = 'resources/paddle-to-onnx.yaml';
const CONVERTER = '../electron/export/paddle-to-onnx';

/** @typedef {{ paddle?: string[], pir?: string[], function?: string, [key: string]: unknown }} Row */
/** @typedef {{ notes: string[], rows: Row[] }} Table */

/**
 * Writes the table as TypeScript, so that the type check holds each row to its type, and the
 * bundler to the functions that exist.
 * @param {string} output
 */
export function writeConversionTable(output) {
  const source = dispatchOf(fs.readFileSync(path.join(ROOT, TABLE), 'utf8'));
  fs.writeFileSync(path.join(output, 'paddle-to-onnx.ts'), source);
}

/** @param {string} yaml */
export function dispatchOf(yaml) {
  const { notes, rows } = /** @type {Table} */ (load(yaml, { filename: TABLE }));
  const seen = new Set();
  for (const row of rows) {
    const error = errorOf(row, seen);
    if (error) throw new Error(`${TABLE}: the row ${JSON.stringify(row)} ${error}`);
  }
  const functions = new Set(rows.flatMap((row) => row.function ?? []));
  const lines = rows.map(({ function: name, ...facts }) =>
    name ? `{ ...${JSON.stringify(facts)}, function: ${name} }` : JSON.stringify(facts),
  );
  return [
    `import type { RowWithRule } from '${CONVERTER}/step';`,
    `import { ${[...functions].join(', ')} } from '${CONVERTER}/rules';`,
    `export const NOTES = /^(${notes.join('|').replaceAll('*', '.*')})$/;`,
    `export const ROWS: readonly RowWithRule[] = [\n${lines.join(',\n')}\n];\n`,
  ].join('\n');
}

const ACTIONS = ['drop', 'refuse', 'function', 'onnx'];
const LISTS = ['paddle', 'pir', 'inputs', 'outputs', 'ignores'];
const KEYS = [...ACTIONS, ...LISTS, 'aliases', 'attributes', 'since'];

/**
 * @param {Row} row
 * @param {Set<string>} seen The operators of the rows before it.
 */
function errorOf(row, seen) {
  const unknown = Object.keys(row).find((key) => !KEYS.includes(key));
  if (unknown) return `has the unknown key “${unknown}”`;
  const actions = ACTIONS.filter((key) => key in row && !(key === 'onnx' && row.function));
  if (actions.length !== 1) return `needs exactly one of ${ACTIONS.join(', ')}`;
  if (row.attributes && (row.function || !row.onnx)) return 'renames attributes, but is not plain';
  const single = LISTS.find((key) => key in row && !Array.isArray(row[key]));
  if (single) return `needs a list for “${single}”`;
  if (!row.paddle?.length && !row.pir?.length) return 'names no operator';
  for (const form of /** @type {const} */ (['paddle', 'pir'])) {
    for (const name of row[form] ?? []) {
      if (seen.has(`${form} ${name}`)) return `names “${name}” a second time`;
      seen.add(`${form} ${name}`);
    }
  }
  return undefined;
}
