import fs from 'node:fs';
import path from 'node:path';
import { ROOT, run, tool } from '../setup/process.js';

const DECODE_ONLY = [
  'create',
  'encode',
  'verify',
  'convert',
  'delimited',
  'typeurl',
  'service',
].map((feature) => `--no-${feature}`);

/**
 * For each schema in proto/, a file or a folder of them: static decoders, their types, and a
 * descriptor for walking by offset.
 * @param {string} output
 */
export function writeDecoders(output) {
  const pbjs = tool('protobufjs-cli', 'pbjs');
  for (const file of fs.readdirSync(path.join(ROOT, 'proto'))) {
    const { name } = path.parse(file);
    const schema = filesOf(path.join('proto', file));
    run([
      ...pbjs,
      ...['--target', 'static-module', '--wrap', 'esm', '--dts', '--root', name],
      ...['--null-defaults', '--force-long', ...DECODE_ONLY],
      ...['--out', path.join(output, `${name}.js`), ...schema],
    ]);
    run([...pbjs, '--target', 'json', '--out', path.join(output, `${name}.json`), ...schema]);
  }
}

/** @param {string} schema */
function filesOf(schema) {
  if (schema.endsWith('.proto')) return [schema];
  return fs.readdirSync(path.join(ROOT, schema)).map((file) => path.join(schema, file));
}
