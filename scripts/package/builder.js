import path from 'node:path';
import { ROOT, run, tool } from '../setup/process.js';
import { ensureBuild } from '../setup/project.js';
import { ensureRuntime } from '../setup/runtime.js';

/**
 * Builds the app and packages it.
 * @param {string[]} args For electron-builder.
 */
export async function runBuilder(args) {
  await ensureBuild();
  const runtime = process.platform === 'linux' ? runtimeAtHand() : [];
  run([...tool('electron-builder'), ...args, ...runtime, '--publish', 'never'], {
    env: { ...process.env, NO_UPDATE_NOTIFIER: '1' },
  });
}

/** So that packaging downloads nothing. */
function runtimeAtHand() {
  const { folder, version } = ensureRuntime();
  return [`--config.electronDist=${folder}`, `--config.electronVersion=${version}`];
}

/**
 * The folder of the app, as electron-builder leaves it for this system.
 * @param {string} output
 */
export function packagedFolder(output = path.join(ROOT, 'dist')) {
  const arch = process.arch === 'x64' ? '' : `-${process.arch}`;
  if (process.platform === 'darwin') return path.join(output, `mac${arch}`, 'Netloupe.app');
  return path.join(output, `${process.platform === 'win32' ? 'win' : 'linux'}${arch}-unpacked`);
}
