import { ensureBuild } from './setup/project.js';

await ensureBuild();
