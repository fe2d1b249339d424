import { isRoot, run, tool } from './setup/process.js';
import { ensureGenerated } from './setup/project.js';
import { ensureRuntime } from './setup/runtime.js';

await ensureGenerated();
const { executable } = ensureRuntime();

const flags = ['--watch', ...(isRoot ? ['--noSandbox'] : [])];
run([...tool('electron-vite'), 'dev', ...flags, '--', ...process.argv.slice(2)], {
  env: { ...process.env, ELECTRON_EXEC_PATH: executable },
});
