import { run, tool } from './setup/process.js';
import { ensureGenerated } from './setup/project.js';

await ensureGenerated();

run([...tool('typescript', 'tsc'), '--project', 'tsconfig.json']);
run([...tool('svelte-check'), '--workspace', 'renderer', '--fail-on-warnings']);
