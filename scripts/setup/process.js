// The set-up scripts run before any package is installed, so they use Node's own modules only.
import { spawnSync } from 'node:child_process';
import fs from 'node:fs';
import path from 'node:path';
import { fileURLToPath } from 'node:url';

export const ROOT = fileURLToPath(new URL('../..', import.meta.url));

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
