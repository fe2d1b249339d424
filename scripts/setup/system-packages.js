import { spawnSync } from 'node:child_process';
import { fail, isOnPath, isRoot, note, run } from './process.js';

const DESKTOP_PACKAGES = ['xdg-utils', 'shared-mime-info', 'desktop-file-utils', 'xdotool'];
const DESKTOP_TOOLS = [
  'xdg-open',
  'update-mime-database',
  'update-desktop-database',
  'xdotool',
  'gio',
];

/** Each system's installer, and its names for Electron's libraries, Xvfb and a desktop's tools. */
const INSTALLERS = [
  {
    program: 'apt-get',
    refresh: ['apt-get', 'update', '-qq'],
    // `satisfy` takes alternatives: Debian 13 and Ubuntu 24.04 renamed two of these.
    install: ['apt-get', 'satisfy', '-y', '-qq', '--no-install-recommends'],
    libraries: ['libgtk-3-0t64 | libgtk-3-0', 'libnss3', 'libasound2t64 | libasound2', 'libgbm1'],
    xvfb: ['xvfb', 'xauth'],
    desktop: [...DESKTOP_PACKAGES, 'libglib2.0-bin'],
  },
  {
    program: 'dnf',
    install: ['dnf', 'install', '-y'],
    libraries: ['gtk3', 'nss', 'alsa-lib', 'mesa-libgbm'],
    xvfb: ['xorg-x11-server-Xvfb', 'xorg-x11-xauth'],
    desktop: [...DESKTOP_PACKAGES, 'glib2'],
  },
  {
    program: 'pacman',
    install: ['pacman', '-S', '--needed', '--noconfirm'],
    libraries: ['gtk3', 'nss', 'alsa-lib', 'mesa'],
    xvfb: ['xorg-server-xvfb', 'xorg-xauth'],
    desktop: [...DESKTOP_PACKAGES, 'glib2'],
  },
];

/** @param {string} executable */
export function ensureLibraries(executable) {
  if (process.platform !== 'linux') return;
  const { stdout } = spawnSync('ldd', [executable], { encoding: 'utf8' });
  const missing = new Set(stdout?.match(/\S+(?= => not found)/g));
  if (missing.size > 0) install('libraries', `Electron needs ${[...missing].join(', ')}`);
}

/** What the tests open a file with, as a Linux desktop does, and look for its window with. */
export function ensureDesktopTools() {
  if (process.platform !== 'linux') return;
  const missing = DESKTOP_TOOLS.filter((program) => !isOnPath(program));
  if (missing.length > 0) install('desktop', `The tests need ${missing.join(', ')}`);
}

export function hasDisplay() {
  return (
    process.platform !== 'linux' || Boolean(process.env.DISPLAY || process.env.WAYLAND_DISPLAY)
  );
}

/**
 * On Linux, wraps a command so that its windows open on a virtual screen of a known size.
 * @param {string[]} command
 */
export function onVirtualDisplay(command) {
  if (process.platform !== 'linux') return command;
  if (!isOnPath('xvfb-run') || !isOnPath('xauth')) install('xvfb', 'Xvfb is needed');
  const xvfb = ['xvfb-run', '-a', '-s', '-screen 0 1600x1000x24'];
  return ['env', '-u', 'WAYLAND_DISPLAY', 'XDG_SESSION_TYPE=x11', ...xvfb, ...command];
}

/**
 * @param {'libraries' | 'xvfb' | 'desktop'} what
 * @param {string} need
 */
function install(what, need) {
  const installer = INSTALLERS.find(({ program }) => isOnPath(program));
  if (!installer) fail(`${need}. Install that with this system's package manager.`);

  const commands = [[...installer.install, ...installer[what]]];
  if (installer.refresh) commands.unshift(installer.refresh);
  if (!isRoot) {
    const quoted = (/** @type {string} */ word) => (word.includes(' ') ? `'${word}'` : word);
    const line = commands.map((words) => `sudo ${words.map(quoted).join(' ')}`).join(' && ');
    fail(`${need}. Run this, then try again:\n\n  ${line}\n`);
  }
  note(`${need}; installing`);
  const env = { ...process.env, DEBIAN_FRONTEND: 'noninteractive' };
  for (const command of commands) run(command, { env, stdio: ['ignore', 'ignore', 'inherit'] });
}
