import { run, tool } from './setup/process.js';
import { ensureBuild } from './setup/project.js';
import { ensureRuntime } from './setup/runtime.js';
import { onVirtualDisplay } from './setup/system-packages.js';

await ensureBuild();
ensureRuntime();

run(onVirtualDisplay([...tool('vitest'), 'run', ...process.argv.slice(2)]));
