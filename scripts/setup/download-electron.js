// Runs the installer of the `electron` package in the folder that is given. By itself, that shows
// nothing for half a minute, waits five minutes on a dead connection, and ignores HTTPS_PROXY.
// Progress goes to standard output, and the reason for a failure to standard error.
import path from 'node:path';
import { pathToFileURL } from 'node:url';
import { watchedFetch } from './watched-fetch.js';

const STALL_MS = 60_000;
const PROXY_VARIABLES = ['HTTPS_PROXY', 'https_proxy', 'HTTP_PROXY', 'http_proxy'];

/** A terminal's line is rewritten for each megabyte, and a log gets a line for every ten. */
const STEP_MB = process.stdout.isTTY ? 1 : 10;

let shownStep = -1;

/**
 * @param {number} received
 * @param {number} total
 */
function showProgress(received, total) {
  const [done, all] = [received, total].map((bytes) => Math.floor(bytes / 1e6));
  const step = Math.floor(done / STEP_MB);
  if (step === shownStep && received !== total) return;
  shownStep = step;
  const end = process.stdout.isTTY && received !== total ? '\r' : '\n';
  process.stdout.write(`netloupe: downloaded ${done}${total ? ` of ${all}` : ''} MB${end}`);
}

if (PROXY_VARIABLES.some((name) => process.env[name])) process.env.ELECTRON_GET_USE_PROXY = '1';
process.env.ELECTRON_GET_NO_PROGRESS = '1';
Object.assign(globalThis, { fetch: watchedFetch(fetch, STALL_MS, showProgress) });

await import(pathToFileURL(path.resolve(process.argv[2], 'install.js')).href);
