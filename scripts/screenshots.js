// Retakes the pictures in docs/images from the bundled samples.
import { run } from './setup/process.js';
import { ensureBuild } from './setup/project.js';
import { ensureRuntime } from './setup/runtime.js';
import { onVirtualDisplay } from './setup/system-packages.js';

await ensureBuild();
const { executable } = ensureRuntime();

run(onVirtualDisplay([process.execPath, 'scripts/docs/take-screenshots.js', executable]));
