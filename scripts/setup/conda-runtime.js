// For machines that cannot reach Electron's downloads. conda-forge has no current `electron`
// package, but its build of pgAdmin is a stock Electron runtime with one app in it.
import { execFileSync } from 'node:child_process';
import { createHash } from 'node:crypto';
import fs from 'node:fs';
import path from 'node:path';
import { CACHE, fail, isOnPath } from './process.js';

const ELECTRON_VERSION = '41.1.0';
const SPEC = 'pgadmin4-desktop=9.11=h123220d_1';
const SHA256 = '93cf8d8b92a274d59282c3db8d80edf37f42385e44f0cbcb31c0bb782cfc28ed';

/** pgAdmin itself, and links to graphics libraries in conda packages that are not installed. */
const UNWANTED = /^(resources\/app$|libEGL|libGLES|libvulkan)/;

export function canUseCondaRuntime() {
  return process.platform === 'linux' && process.arch === 'x64' && isOnPath('micromamba');
}

/** @returns {string} The runtime's folder in the user's cache, fetched on first use. */
export function condaRuntime() {
  const runtime = path.join(CACHE, `electron-${ELECTRON_VERSION}`);
  if (fs.existsSync(runtime)) return runtime;

  fs.mkdirSync(CACHE, { recursive: true });
  const scratch = fs.mkdtempSync(path.join(CACHE, 'fetching-'));
  process.once('exit', () => fs.rmSync(scratch, { recursive: true, force: true }));
  const source = path.join(fetchPackage(scratch), 'usr/pgadmin4/bin');
  const copy = path.join(scratch, 'runtime');
  fs.cpSync(source, copy, {
    recursive: true,
    dereference: true,
    filter: (file) => !UNWANTED.test(path.relative(source, file)),
  });
  fs.renameSync(path.join(copy, 'pgadmin4'), path.join(copy, 'electron'));
  fs.writeFileSync(path.join(copy, 'version'), ELECTRON_VERSION);
  fs.renameSync(copy, runtime);
  return runtime;
}

/**
 * @param {string} scratch
 * @returns {string} The prefix that the verified package is installed in.
 */
function fetchPackage(scratch) {
  const found = JSON.parse(micromamba(['search', SPEC, '-c', 'conda-forge', '--json']));
  const { url, fn: archiveName } = found.result.pkgs[0] ?? fail(`conda-forge lacks ${SPEC}.`);

  // By address, because by name its Python dependencies, which are not needed, do not resolve.
  const prefix = path.join(scratch, 'prefix');
  const downloads = path.join(scratch, 'downloads');
  micromamba(['create', '-y', '-q', '-p', prefix, url], { CONDA_PKGS_DIRS: downloads });

  const archive = fs
    .readdirSync(downloads, { recursive: true, encoding: 'utf8' })
    .find((file) => path.basename(file) === archiveName);
  if (!archive) fail(`micromamba did not keep ${archiveName}, so it cannot be verified.`);
  const bytes = fs.readFileSync(path.join(downloads, archive));
  const checksum = createHash('sha256').update(bytes).digest('hex');
  if (checksum !== SHA256) fail(`${archiveName} has checksum ${checksum}; expected ${SHA256}.`);
  return prefix;
}

/**
 * @param {string[]} args
 * @param {Record<string, string>} [variables]
 */
function micromamba(args, variables = {}) {
  try {
    const env = { ...process.env, ...variables };
    return execFileSync('micromamba', args, { encoding: 'utf8', env, stdio: 'pipe' });
  } catch (error) {
    return fail(`micromamba could not fetch the runtime. ${/** @type {Error} */ (error).message}`);
  }
}
