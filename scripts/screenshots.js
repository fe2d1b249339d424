// Retakes the pictures in docs/images, or those that the arguments name.
import { run } from './setup/process.js';
import { ensureBuild } from './setup/project.js';
import { ensureRuntime } from './setup/runtime.js';
import { onVirtualDisplay } from './setup/system-packages.js';

await ensureBuild();
const { executable } = ensureRuntime();

const script = 'scripts/docs/take-screenshots.js';
run(onVirtualDisplay([process.execPath, script, executable, ...process.argv.slice(2)]));
