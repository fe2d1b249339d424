import path from 'node:path';
import { ROOT, run } from './setup/process.js';
import { ensureGenerated } from './setup/project.js';

// As deep as tests/support, whose builders find their schemas from where they lie.
const OUTPUT = path.join(ROOT, 'dist/fuzz');

await ensureGenerated();

const { build } = await import('vite');
await build({
  root: ROOT,
  configFile: false,
  logLevel: 'warn',
  build: {
    ssr: true,
    target: 'node20',
    outDir: OUTPUT,
    sourcemap: true,
    rollupOptions: {
      input: { main: 'tests/fuzz/main.ts', worker: 'tests/fuzz/worker.ts' },
      output: { entryFileNames: '[name].mjs', chunkFileNames: '[name]-[hash].mjs' },
    },
  },
});

run([
  process.execPath,
  '--enable-source-maps',
  path.join(OUTPUT, 'main.mjs'),
  ...process.argv.slice(2),
]);
