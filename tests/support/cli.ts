// Runs the built command line, as a user does. `npm test` builds it first.
import { spawnSync } from 'node:child_process';
import { fileURLToPath } from 'node:url';

export const CLI = fileURLToPath(new URL('../../out/main/cli.js', import.meta.url));

/** Set by `npm run test:packaged`. */
const PACKAGE = process.env.NETLOUPE_PACKAGE;
const [PROGRAM, ...SCRIPT] = PACKAGE ? [`${PACKAGE}/bin/netloupe`] : [process.execPath, CLI];

export const netloupe = (...args: string[]) => netloupeReading('', ...args);

/** Runs it with a text on its standard input. */
export function netloupeReading(input: string, ...args: string[]) {
  const { status, stdout, stderr, error } = spawnSync(PROGRAM, [...SCRIPT, ...args], {
    input,
    encoding: 'utf8',
    maxBuffer: Infinity,
  });
  if (error) throw error;
  return { status, stdout, stderr };
}

/** What a command that must succeed prints with `--json`. */
export function netloupeJson(...args: string[]) {
  const { status, stdout, stderr } = netloupe(...args, '--json');
  if (status !== 0) throw new Error(`netloupe ${args[0]} ended with status ${status}: ${stderr}`);
  return JSON.parse(stdout);
}
