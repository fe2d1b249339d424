import { spawnSync } from 'node:child_process';
import fs from 'node:fs';
import path from 'node:path';
import { canUseCondaRuntime, condaRuntime } from './conda-runtime.js';
import { macOsError } from './macos.js';
import { CACHE, MANIFEST, ROOT, fail, note, npm } from './process.js';
import { ensureLibraries } from './system-packages.js';

const DOWNLOADER = path.join(ROOT, 'scripts/setup/download-electron.js');

const EXECUTABLE =
  { darwin: 'Electron.app/Contents/MacOS/Electron', win32: 'electron.exe' }[
    /** @type {string} */ (process.platform)
  ] ?? 'electron';

/**
 * Puts an Electron runtime that can start here where the `electron` package looks for it, so
 * that every tool finds it without being told.
 * @returns {{ executable: string, folder: string, version: string }}
 */
export function ensureRuntime() {
  const folder = process.env.ELECTRON_OVERRIDE_DIST_PATH || ensureDownload(electronPackage());
  const executable = path.resolve(folder, EXECUTABLE);
  if (!fs.existsSync(executable)) fail(`there is no Electron runtime at ${executable}.`);
  ensureLibraries(executable);
  const version = fs.readFileSync(path.join(folder, 'version'), 'utf8').trim().replace(/^v/, '');
  checkMacOs(version);
  return { executable, folder, version };
}

/** @param {string} version Electron's. */
function checkMacOs(version) {
  const error = macOsError(version);
  if (error) fail(error);
}

/**
 * A checkout has the package. An installation from npm gets it with its first window, in the
 * user's cache, since the installation's own folder may belong to root.
 */
function electronPackage() {
  const own = path.join(ROOT, 'node_modules/electron');
  if (fs.existsSync(own)) return own;

  const range = MANIFEST.devDependencies.electron;
  const project = path.join(CACHE, `electron-package-${range.replace(/^\D+/, '')}`);
  // npm writes its lock file last, so an installation that was interrupted is made again.
  if (!fs.existsSync(path.join(project, 'package-lock.json'))) {
    note(`the window needs Electron; installing it in ${project}`);
    fs.mkdirSync(project, { recursive: true });
    const manifest = { private: true, dependencies: { electron: range } };
    fs.writeFileSync(path.join(project, 'package.json'), JSON.stringify(manifest));
    npm(['install', '--package-lock'], project);
  }
  return path.join(project, 'node_modules/electron');
}

/**
 * @param {string} electron The package's folder.
 * @returns {string} The runtime's folder.
 */
function ensureDownload(electron) {
  const folder = path.join(electron, 'dist');
  const pointer = path.join(electron, 'path.txt');
  if (fs.existsSync(pointer) && fs.existsSync(path.join(folder, EXECUTABLE))) return folder;

  checkMacOs(JSON.parse(fs.readFileSync(path.join(electron, 'package.json'), 'utf8')).version);
  note('downloading Electron');
  const download = spawnSync(process.execPath, [DOWNLOADER, electron], {
    encoding: 'utf8',
    stdio: ['ignore', 2, 'pipe'],
  });
  if (download.status === 0) return folder;

  const reason =
    download.error?.message ??
    download.stderr
      .trim()
      .split('\n')[0]
      .replace(/^\w*Error: /, '');
  if (!canUseCondaRuntime()) {
    fail(
      `Electron could not be downloaded (${reason}). Check the connection, set HTTPS_PROXY or ` +
        "ELECTRON_MIRROR or, on Linux x64, install micromamba to use conda-forge's runtime.",
    );
  }
  note(`the download failed (${reason}); using conda-forge's runtime`);
  fs.rmSync(folder, { recursive: true, force: true });
  fs.cpSync(condaRuntime(), folder, { recursive: true });
  fs.writeFileSync(pointer, EXECUTABLE);
  return folder;
}
