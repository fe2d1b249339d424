// Real models with recorded answers. They lie beside the repository, or are absent.
import fs from 'node:fs';
import path from 'node:path';
import { fileURLToPath } from 'node:url';
import { describe } from 'vitest';

const MODELS = fileURLToPath(new URL('../../../shared/models', import.meta.url));

export const hasCorpus = fs.existsSync(MODELS);

/** Like `describe`, but skipped without the corpus. Its body runs either way. */
export const describeCorpus = describe.skipIf(!hasCorpus);

export const corpusPath = (...names: string[]) => path.join(MODELS, ...names);

export const corpusJson = (...names: string[]) =>
  JSON.parse(fs.readFileSync(corpusPath(...names), 'utf8'));

/** The records of these folders' `expected.json`, each with its file's `path`; or none at all. */
export function corpusRecords(...folders: string[]) {
  if (!hasCorpus) return [];
  return folders.flatMap((folder) =>
    corpusJson(folder, 'expected.json').map((record) => ({
      ...record,
      path: corpusPath(folder, record.file),
    })),
  );
}
