import os from 'node:os';
import fs from 'node:fs';
import path from 'node:path';
import { ROOT, isRoot, note, run } from './setup/process.js';
import { ensureBuild } from './setup/project.js';
import { ensureRuntime } from './setup/runtime.js';
import { hasDisplay } from './setup/system-packages.js';

const SAMPLE = path.join(ROOT, 'resources/samples/resnet50-narrow.onnx');

// npm runs scripts in the project's root; relative paths mean the folder it was called from.
const cwd = process.env.INIT_CWD ?? process.cwd();
const files = process.argv.length > 2 ? process.argv.slice(2) : [SAMPLE];

await ensureBuild();

if (hasDisplay()) {
  const { executable } = ensureRuntime();
  run([executable, ROOT, ...(isRoot ? ['--no-sandbox'] : []), ...files], { cwd });
} else {
  note('there is no display, so here is the summary, and the picture as an SVG file\n');
  const netloupe = [process.execPath, path.join(ROOT, 'out/main/cli.js')];
  for (const file of files) {
    run([...netloupe, 'summary', file], { cwd });
    const folder = fs.mkdtempSync(path.join(os.tmpdir(), 'netloupe-'));
    const picture = path.join(folder, `${path.parse(file).name}.svg`);
    run([...netloupe, 'draw', file, '-o', picture], { cwd });
    console.log(`\nPicture: ${picture}`);
  }
}
