import fs from 'node:fs';
import { expect, test } from 'vitest';
import { readModel } from '../../electron/document/open/read';
import { InputError } from '../../electron/io/input-error';
import { byOperator, compileRow } from '../../electron/semantics/mapping';
import { corpusPath } from './corpus';
import { recovery } from './recovery';

/** Tests that a dialect's rows name only operators, roles and adapters that exist, each once. */
export function checkRows({ rows, adapters = {} }) {
  test('every row compiles, and no operator has two', () => {
    for (const [names, row] of Object.entries(rows)) {
      expect(() => compileRow(row, adapters), names).not.toThrow();
    }
    expect(byOperator(rows).size).toBe(Object.keys(rows).join(' ').split(' ').length);
  });
}

/** The share of stored shapes that inference recovers in the corpus's models of one format. */
export async function corpusRecovery(folder: string, options?) {
  const contradicted = [];
  let [recovered, all] = [0, 0];
  for (const name of fs.readdirSync(corpusPath(folder))) {
    const read = await readModel(corpusPath(folder, name)).catch((error) => {
      if (!(error instanceof InputError)) throw error;
    });
    if (!read) continue;
    const outcome = recovery(read.model, options);
    contradicted.push(...outcome.contradicted.map((value) => `${name}: ${value.name}`));
    recovered += outcome.recovered.length;
    all += Object.values(outcome).flat().length;
  }
  return { contradicted, share: recovered / all, all };
}
