import path from 'node:path';
import { bundle } from './setup/bundle.js';
import { ROOT, run } from './setup/process.js';
import { ensureBuild } from './setup/project.js';
import { ensureRuntime } from './setup/runtime.js';
import { onVirtualDisplay } from './setup/system-packages.js';

const OUTPUT = path.join(ROOT, 'node_modules/.cache/netloupe-bench');

await ensureBuild();

// Bundled as the app is, so that loading the code costs what it does there.
await bundle({ main: 'tests/bench/main.ts', measure: 'tests/bench/measure.ts' }, OUTPUT, {
  ssr: { external: ['playwright-core', 'electron'], noExternal: true },
});

const args = process.argv.slice(2);
const bench = [process.execPath, path.join(OUTPUT, 'main.mjs'), ...args];
const isChoosing = args.some((arg) => arg.startsWith('--suite'));
const usesApp = !isChoosing || args.some((arg) => /^(--suite=)?(core|models|memory)$/.test(arg));
const needsWindow = usesApp && !args.some((arg) => ['--no-window', '--help', '-h'].includes(arg));
if (needsWindow) ensureRuntime();
run(needsWindow ? onVirtualDisplay(bench) : bench);
