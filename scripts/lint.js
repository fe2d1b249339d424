import { run, tool } from './setup/process.js';
import { ensureGenerated } from './setup/project.js';

await ensureGenerated();

run([...tool('eslint'), '--max-warnings', '0', '.']);
run([...tool('prettier'), '--check', '.']);
