// Runs the tests of the window and the command line against the packaged app.
import path from 'node:path';
import { packagedFolder, runBuilder } from './package/builder.js';
import { ROOT, fail, run, tool } from './setup/process.js';
import { onVirtualDisplay } from './setup/system-packages.js';

const OUTPUT = path.join(ROOT, 'node_modules/.cache/netloupe-inspectable');

if (process.platform !== 'linux') fail('these tests know the package’s layout on Linux only.');

// Playwright reaches the main process through Node's inspector, which a release has turned off.
await runBuilder([
  '--dir',
  `--config.directories.output=${OUTPUT}`,
  '--config.electronFuses.enableNodeCliInspectArguments=true',
]);

const files = process.argv.length > 2 ? process.argv.slice(2) : ['tests/e2e', 'tests/cli'];
run(onVirtualDisplay([...tool('vitest'), 'run', ...files]), {
  env: { ...process.env, NETLOUPE_PACKAGE: packagedFolder(OUTPUT) },
});
