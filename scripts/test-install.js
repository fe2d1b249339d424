// The slow tests: each way of installing, from the start.
import { run, tool } from './setup/process.js';
import { ensureBuild } from './setup/project.js';
import { ensureRuntime } from './setup/runtime.js';
import { ensureDesktopTools, onVirtualDisplay } from './setup/system-packages.js';

await ensureBuild();
ensureRuntime();
ensureDesktopTools();

const vitest = [...tool('vitest'), 'run', '--config', 'tests/install/vitest.config.ts'];
run(onVirtualDisplay([...vitest, ...process.argv.slice(2)]));
