import fs from 'node:fs';
import path from 'node:path';
import { CORE_SCHEMA, load, mergeTag } from 'js-yaml';
import { ROOT } from '../setup/process.js';

const TABLES = path.join(ROOT, 'resources/mappings');

/**
 * Writes each format's table of operators as JSON, which is far quicker to load.
 * @param {string} output
 */
export function writeMappings(output) {
  fs.rmSync(output, { recursive: true, force: true });
  fs.mkdirSync(output);
  const schema = CORE_SCHEMA.withTags(mergeTag);
  for (const filename of fs.readdirSync(TABLES)) {
    const rows = load(fs.readFileSync(path.join(TABLES, filename), 'utf8'), { filename, schema });
    fs.writeFileSync(path.join(output, `${path.parse(filename).name}.json`), JSON.stringify(rows));
  }
}
