import { run, tool } from './setup/process.js';
import { ensureBuild } from './setup/project.js';
import { ensureRuntime } from './setup/runtime.js';

await ensureBuild();
const { folder, version } = ensureRuntime();

// The runtime that is already here, so that packaging downloads nothing.
const runtime = [`--config.electronDist=${folder}`, `--config.electronVersion=${version}`];
const targets = process.argv.length > 2 ? process.argv.slice(2) : ['--dir'];
run([...tool('electron-builder'), ...targets, ...runtime, '--publish', 'never']);
