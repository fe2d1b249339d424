// Where the app is: in a package with its own runtime, or in a checkout or an npm installation.
import { spawnSync } from 'node:child_process';
import path from 'node:path';
import { CommandError } from './command';

/** The packaged app runs the command line with its own executable. */
const IS_PACKAGED = process.versions.electron !== undefined;

/** The folder with package.json. In the packaged app, that is an archive among the resources. */
const APP = path.join(import.meta.dirname, '../..');

export const ICONS = path.join(APP, IS_PACKAGED ? '..' : 'resources', 'icons');

/** The program and the arguments that start the window. Gets a runtime where there is none yet. */
export function windowCommand(): string[] {
  const command = IS_PACKAGED ? [process.execPath] : [electronRuntime(), APP];
  // Chromium's sandbox cannot run as root.
  return process.getuid?.() === 0 ? [...command, '--no-sandbox'] : command;
}

function electronRuntime(): string {
  const { status, stdout } = spawnSync(process.execPath, [path.join(APP, 'scripts/runtime.js')], {
    encoding: 'utf8',
    stdio: ['ignore', 'pipe', 'inherit'],
  });
  if (status !== 0) throw new CommandError('the window needs Electron; the other commands do not');
  return stdout.trim();
}
