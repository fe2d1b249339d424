import { spawn } from 'node:child_process';
import fs from 'node:fs';
import { createRequire } from 'node:module';
import path from 'node:path';
import { fileURLToPath } from 'node:url';
import { Refusal } from './command';

/** Starts the app on these files and returns; a running app is handed them instead. */
export function openWindow(files: readonly string[], { select }: { select?: string }): void {
  if (select !== undefined && files.length !== 1) {
    throw new Refusal('--select needs exactly one model to select in');
  }
  const missing = files.find((file) => !file.startsWith('file:') && !fs.existsSync(file));
  if (missing !== undefined) {
    throw new Refusal(`${missing} is neither a file nor a command; see netloupe --help`);
  }
  if (process.platform === 'linux' && !process.env.DISPLAY && !process.env.WAYLAND_DISPLAY) {
    throw new Refusal('there is no display to open a window on; “summary” and “draw” need none');
  }

  const [program, ...args] = appCommand();
  // Chromium's sandbox cannot run as root.
  if (process.getuid?.() === 0) args.push('--no-sandbox');
  // As one argument, because Chromium reorders those that it hands to a running app.
  if (select !== undefined) args.push(`--select=${select}`);
  const env = { ...process.env, ELECTRON_RUN_AS_NODE: undefined };
  const targets = files.map((file) => (file.startsWith('file:') ? file : path.resolve(file)));
  spawn(program, [...args, ...targets], { env, detached: true, stdio: 'ignore' }).unref();
}

function appCommand(): string[] {
  // The packaged app runs the command line with its own executable.
  if (process.versions.electron) return [process.execPath];
  try {
    const executable = createRequire(import.meta.url)('electron') as string;
    return [executable, fileURLToPath(new URL('../..', import.meta.url))];
  } catch {
    throw new Refusal('Electron is not installed; run “npm start” once to set it up');
  }
}
