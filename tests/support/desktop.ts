// A Linux desktop of a test's own: an empty home, and a screen whose pixels it can read.
import { spawn, spawnSync } from 'node:child_process';
import { once } from 'node:events';
import fs from 'node:fs';
import path from 'node:path';
import { expect, onTestFinished } from 'vitest';
import { PALETTES } from '../../electron/contract/picture/palette';
import { scratchFolder } from './scratch';

export function scratchHome(variables: Record<string, string> = {}) {
  const home = scratchFolder();
  const env = {
    PATH: process.env.PATH,
    HOME: home,
    // Has xdg-open use GLib, as on most desktops. Without a bus, nothing reaches a real session.
    XDG_CURRENT_DESKTOP: 'GNOME',
    DBUS_SESSION_BUS_ADDRESS: 'disabled:',
    ...variables,
  };
  const run = (program: string, ...args: string[]) => {
    const { status, stdout, stderr, error } = spawnSync(program, args, { env, encoding: 'utf8' });
    if (error) throw error;
    return { status, stdout, stderr };
  };
  return { home, data: path.join(home, '.local/share'), env, run };
}

export async function scratchDesktop(variables: Record<string, string> = {}) {
  const folder = scratchFolder();
  const screen = ['-screen', '0', '1440x900x24', '-fbdir', folder];
  const server = spawn('Xvfb', ['-displayfd', '3', '-nolisten', 'tcp', '-noreset', ...screen], {
    stdio: ['ignore', 'ignore', 'ignore', 'pipe'],
  });
  const [number] = await once(server.stdio[3], 'data');
  const { env, run, ...places } = scratchHome({ DISPLAY: `:${parseInt(number)}`, ...variables });

  /** The app's windows, each with the process that owns it. */
  function windows() {
    const ids = run('xdotool', 'search', '--onlyvisible', '--class', '^netloupe$').stdout;
    const ask = (apiRequest: string, id: string) => run('xdotool', apiRequest, id).stdout.trim();
    return (ids.match(/\d+/g) ?? [])
      .map((id) => ({ title: ask('getwindowname', id), pid: Number(ask('getwindowpid', id)) }))
      .sort((a, b) => a.title.localeCompare(b.title));
  }

  // Before the folders go, since the app's processes write to its home for as long as they run.
  onTestFinished(async () => {
    const owners = [...new Set(windows().map(({ pid }) => pid))].filter((pid) => pid > 0);
    for (const pid of owners) process.kill(-groupOf(pid), 'SIGKILL');
    server.kill();
    await once(server, 'exit');
  });

  return {
    ...places,
    run,
    windows,
    /**
     * For a program that leaves the app running, which would keep pipes open.
     * The app gets a process group of its own.
     */
    start: (program: string, ...args: string[]) =>
      spawnSync('setsid', ['--wait', program, ...args], { env, stdio: 'ignore' }).status,
    /** Waits for a window with this model's name, and for an activation's box on the screen. */
    async expectDrawn(name: string) {
      const titles = () => windows().map(({ title }) => title);
      await expect.poll(titles).toContain(`${name} – Netloupe`);
      // The app lists a file as recent once its window has it, so the box is not another window's.
      const settings = path.join(places.home, '.config/Netloupe/settings.json');
      await expect.poll(() => fs.readFileSync(settings, 'utf8')).toContain(name);
      const pixels = () => countPixels(path.join(folder, 'Xvfb_screen0'));
      await expect.poll(pixels).toBeGreaterThan(20);
    },
  };
}

/** After a process's name come its state, its parent and its group. */
function groupOf(pid: number) {
  const status = fs.readFileSync(`/proc/${pid}/stat`, 'utf8');
  return Number(status.slice(status.lastIndexOf(') ') + 2).split(' ')[2]);
}

/** Xvfb keeps its screen in an XWD file, which ends with the pixels: blue, green, red and a gap. */
function countPixels(file: string) {
  const screen = fs.readFileSync(file);
  const wanted = parseInt(PALETTES.light.tints.activation.slice(1), 16);
  let count = 0;
  for (let at = screen.length - 4; at >= 0; at -= 4) {
    if (screen.readUIntLE(at, 3) === wanted) count++;
  }
  return count;
}
