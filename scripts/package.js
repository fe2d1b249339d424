import fs from 'node:fs';
import path from 'node:path';
import { packagedFolder, runBuilder } from './package/builder.js';
import { MANIFEST, ROOT, note, run } from './setup/process.js';

// With no arguments: on Linux, what builds offline; elsewhere, the system's installer.
const args = process.argv.slice(2);
if (process.platform === 'linux' && args.length === 0) {
  await runBuilder(['--dir']);
  archive(packagedFolder());
} else {
  await runBuilder(args);
}

/**
 * With the system's tar, since electron-builder would download an archiver.
 * @param {string} folder
 */
function archive(folder) {
  const name = `netloupe-${MANIFEST.version}-linux-${process.arch}`;
  const file = path.join(ROOT, 'dist', `${name}.tar.gz`);
  const layout = [`--transform=s,^\\.,${name},S`, '--owner=0', '--group=0'];
  run(['tar', '-czf', file, ...layout, '-C', folder, '.']);
  note(`wrote ${path.relative(ROOT, file)}, ${Math.round(fs.statSync(file).size / 1e6)} MB`);
}
