import path from 'node:path';
import { bundle } from './setup/bundle.js';
import { ROOT, run } from './setup/process.js';
import { ensureGenerated } from './setup/project.js';

// As deep as tests/support, whose builders find their schemas from where they lie.
const OUTPUT = path.join(ROOT, 'dist/fuzz');

await ensureGenerated();

await bundle({ main: 'tests/fuzz/main.ts', worker: 'tests/fuzz/worker.ts' }, OUTPUT, {
  sourcemap: true,
});

run([
  process.execPath,
  '--enable-source-maps',
  path.join(OUTPUT, 'main.mjs'),
  ...process.argv.slice(2),
]);
