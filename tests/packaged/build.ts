import { execFileSync } from 'node:child_process';
import { ensureDesktopTools } from '../../scripts/setup/system-packages.js';

/** Runs once, before the tests of this folder. */
export function setup() {
  ensureDesktopTools();
  execFileSync(process.execPath, ['scripts/package.js', '--dir'], { encoding: 'utf8' });
}
