import path from 'node:path';
import { ROOT, run } from './setup/process.js';
import { ensureBuild } from './setup/project.js';
import { ensureRuntime } from './setup/runtime.js';
import { onVirtualDisplay } from './setup/system-packages.js';

const OUTPUT = path.join(ROOT, 'node_modules/.cache/netloupe-bench');

await ensureBuild();

// Bundled as the app is, so that loading the code costs what it does there.
const { build } = await import('vite');
await build({
  root: ROOT,
  configFile: false,
  logLevel: 'warn',
  ssr: { external: ['playwright-core', 'electron'], noExternal: true },
  build: {
    ssr: true,
    target: 'node20',
    outDir: OUTPUT,
    rollupOptions: {
      input: { main: 'tests/bench/main.ts', measure: 'tests/bench/measure.ts' },
      output: { entryFileNames: '[name].mjs', chunkFileNames: '[name]-[hash].mjs' },
    },
  },
});

const args = process.argv.slice(2);
const bench = [process.execPath, path.join(OUTPUT, 'main.mjs'), ...args];
const isChoosing = args.some((arg) => arg.startsWith('--suite'));
const usesApp = !isChoosing || args.some((arg) => /^(--suite=)?(models|memory)$/.test(arg));
const needsWindow = usesApp && !args.some((arg) => ['--no-window', '--help', '-h'].includes(arg));
if (needsWindow) ensureRuntime();
run(needsWindow ? onVirtualDisplay(bench) : bench);
