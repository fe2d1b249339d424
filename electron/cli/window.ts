import { spawn, type ChildProcess } from 'node:child_process';
import fs from 'node:fs';
import path from 'node:path';
import { fileOnTheWayTo } from '../io/paths';
import { CommandError } from './command';
import { windowCommand } from './installation';

const WATCH_MS = 700;

/** Starts the app on these files and returns; a running app is handed them instead. */
export async function openWindow(
  files: readonly string[],
  { select }: { select?: string },
): Promise<void> {
  if (select !== undefined && files.length !== 1) {
    throw new CommandError('--select needs exactly one model to select in');
  }
  const missing = files.find(
    (file) => !file.startsWith('file:') && !fs.existsSync(file) && !fileOnTheWayTo(file),
  );
  if (missing !== undefined) {
    throw new CommandError(`${missing} is neither a file nor a command; see netloupe --help`);
  }
  if (process.platform === 'linux' && !process.env.DISPLAY && !process.env.WAYLAND_DISPLAY) {
    throw new CommandError(
      'there is no display to open a window on; “summary” and “draw” need none',
    );
  }

  const [program, ...args] = windowCommand();
  // This is one argument, because Chromium reorders those that it hands to a running app.
  const selection = select === undefined ? [] : [`--select=${select}`];
  const targets = files.map((file) => (file.startsWith('file:') ? file : path.resolve(file)));
  const env = { ...process.env, ...utf8Locale(), ELECTRON_RUN_AS_NODE: undefined };
  const app = spawn(program, [...args, ...selection, ...targets], {
    env,
    detached: true,
    stdio: 'ignore',
  });
  const error = await startupError(app);
  app.unref();
  if (error) {
    const command = [program, ...args].join(' ');
    throw new CommandError(`the window did not start (${error}); to see why, run ${command}`);
  }
}

/**
 * On Linux, Chromium converts paths by the locale that it starts in. In the bare one of a container
 * or a remote shell, an app in a folder whose name is not ASCII would show a blank window.
 */
function utf8Locale(): NodeJS.ProcessEnv {
  const { LC_ALL, LC_CTYPE, LANG } = process.env;
  const isBare = ['C', 'POSIX'].includes(LC_ALL || LC_CTYPE || LANG || 'C');
  if (process.platform !== 'linux' || !isBare) return {};
  return LC_ALL ? { LC_ALL: 'C.UTF-8' } : { LC_CTYPE: 'C.UTF-8' };
}

/** A runtime that cannot have its sandbox, a library or the display ends at once. */
function startupError(app: ChildProcess): Promise<string | undefined> {
  return new Promise((resolve) => {
    setTimeout(resolve, WATCH_MS, undefined).unref();
    app.on('error', (error) => resolve(error.message));
    app.on('exit', (status, signal) => {
      resolve(status === 0 ? undefined : (signal ?? `status ${status}`));
    });
  });
}
