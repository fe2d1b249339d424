// The set-up scripts run before any package is installed, so they use Node's own modules only.
import { spawnSync } from 'node:child_process';
import fs from 'node:fs';
import os from 'node:os';
import path from 'node:path';
import { fileURLToPath } from 'node:url';

export const ROOT = fileURLToPath(new URL('../..', import.meta.url));

export const MANIFEST = JSON.parse(fs.readFileSync(path.join(ROOT, 'package.json'), 'utf8'));

export const CACHE = path.join(
  process.env.XDG_CACHE_HOME || path.join(os.homedir(), '.cache'),
  'netloupe',
);

/** Keeps the chatter of set-up out of standard output, which carries results. */
export const TO_STDERR = /** @type {import('node:child_process').SpawnSyncOptions} */ ({
  stdio: ['ignore', 2, 2],
});

export const isRoot = process.getuid?.() === 0;

/** @param {string} message */
export function note(message) {
  console.error(`netloupe: ${message}`);
}

/**
 * @param {string} message
 * @returns {never}
 */
export function fail(message) {
  note(message);
  process.exit(2);
}

/**
 * Runs a program in the project's root, and ends this script with its status if it fails.
 * @param {string[]} command
 * @param {import('node:child_process').SpawnSyncOptions} [options]
 */
export function run([program, ...args], options = {}) {
  const { status, error } = spawnSync(program, args, { cwd: ROOT, stdio: 'inherit', ...options });
  if (error) fail(`cannot run ${program}: ${error.message}`);
  if (status !== 0) process.exit(status ?? 1);
}

/**
 * Installs packages in a folder, even from within an `npm install --global` or an `npm pack
 * --dry-run`, which hand their settings down.
 * @param {string[]} args
 * @param {string} [cwd]
 */
export function npm(args, cwd = ROOT) {
  const here = ['--global=false', '--location=project', '--dry-run=false'];
  const command = ['npm', ...args, ...here, '--ignore-scripts', '--loglevel=error'];
  run(command, { ...TO_STDERR, cwd, shell: process.platform === 'win32' });
}

/**
 * The command that runs a package's program with this Node, on any system.
 * @param {string} packageName
 * @param {string} [program]
 * @returns {string[]}
 */
export function tool(packageName, program = packageName) {
  const folder = path.join(ROOT, 'node_modules', packageName);
  const { bin } = JSON.parse(fs.readFileSync(path.join(folder, 'package.json'), 'utf8'));
  return [process.execPath, path.join(folder, typeof bin === 'string' ? bin : bin[program])];
}

/** @param {string} program */
export function isOnPath(program) {
  const folders = (process.env.PATH ?? '').split(path.delimiter);
  return folders.some((folder) => fs.existsSync(path.join(folder, program)));
}
