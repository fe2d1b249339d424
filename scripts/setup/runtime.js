import { spawnSync } from 'node:child_process';
import fs from 'node:fs';
import path from 'node:path';
import { canUseCondaRuntime, condaRuntime } from './conda-runtime.js';
import { ROOT, fail, note } from './process.js';
import { ensureLibraries } from './system-packages.js';

const PACKAGE = path.join(ROOT, 'node_modules', 'electron');
const DIST = path.join(PACKAGE, 'dist');
const POINTER = path.join(PACKAGE, 'path.txt');
const DOWNLOAD_TIMEOUT_MS = 5 * 60_000;

/**
 * Puts an Electron runtime that can start here where the `electron` package looks for it, so
 * that every tool finds it without being told.
 * @returns {{ executable: string, folder: string, version: string }}
 */
export function ensureRuntime() {
  if (!installedExecutable()) install();
  const executable = installedExecutable() ?? fail('the Electron runtime did not install.');
  ensureLibraries(executable);
  const version = fs.readFileSync(path.join(DIST, 'version'), 'utf8').trim().replace(/^v/, '');
  return { executable, folder: DIST, version };
}

function installedExecutable() {
  if (!fs.existsSync(POINTER)) return undefined;
  const executable = path.join(DIST, fs.readFileSync(POINTER, 'utf8'));
  return fs.existsSync(executable) ? executable : undefined;
}

function install() {
  note('downloading Electron');
  const download = spawnSync(process.execPath, [path.join(PACKAGE, 'install.js')], {
    encoding: 'utf8',
    timeout: DOWNLOAD_TIMEOUT_MS,
  });
  if (download.status === 0) return;

  const reason = download.error?.message ?? download.stderr.trim().split('\n')[0];
  if (!canUseCondaRuntime()) {
    fail(
      `Electron could not be downloaded (${reason}). Check the connection, set ELECTRON_MIRROR, ` +
        "or, on Linux x64, install micromamba to use conda-forge's runtime.",
    );
  }
  note(`the download failed (${reason}); using conda-forge's runtime`);
  fs.rmSync(DIST, { recursive: true, force: true });
  fs.cpSync(condaRuntime(), DIST, { recursive: true });
  fs.writeFileSync(POINTER, 'electron');
}
