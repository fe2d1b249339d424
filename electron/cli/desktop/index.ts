import { spawnSync } from 'node:child_process';
import fs from 'node:fs';
import os from 'node:os';
import path from 'node:path';
import { Command } from 'commander';
import { messageOf } from '../../contract/wording';
import { CommandError } from '../command';
import { ICONS, windowCommand } from '../installation';
import { EXTENSIONS, NAME, desktopEntry, mimePackage } from './documents';

/** All that is installed, by its place in the user's data folder. */
const FILES: Record<string, () => string | Buffer> = {
  [`applications/${NAME}.desktop`]: () => desktopEntry(windowCommand()),
  [`mime/packages/${NAME}.xml`]: mimePackage,
  [`icons/hicolor/512x512/apps/${NAME}.png`]: () => icon('512x512.png'),
  [`icons/hicolor/scalable/apps/${NAME}.svg`]: () => icon('icon.svg'),
};

/** A desktop reads these folders through caches. */
const CACHES = [
  { folder: 'mime', program: 'update-mime-database', from: 'shared-mime-info' },
  { folder: 'applications', program: 'update-desktop-database', from: 'desktop-file-utils' },
];

export function desktopCommand(): Command {
  const command = new Command('desktop')
    .description('On Linux, register the app for a double-click on a model, or undo that.')
    .addHelpText('after', '\nExample:\n  netloupe desktop install')
    .exitOverride();
  command
    .command('install')
    .description('Install the desktop entry, the icons and the MIME types, for this user.')
    .action(() => inDataFolder(install));
  command
    .command('remove')
    .description('Remove them again.')
    .action(() => inDataFolder(remove));
  return command;
}

function install(data: string): void {
  const missing = CACHES.filter(({ program }) => spawnSync(program, ['-h']).error);
  if (missing.length > 0) {
    throw new CommandError(`install ${missing.map(({ from }) => from).join(' and ')} first`);
  }
  for (const [name, make] of Object.entries(FILES)) {
    const [file, content] = [path.join(data, name), make()];
    fs.mkdirSync(path.dirname(file), { recursive: true });
    fs.writeFileSync(file, content);
  }
  refreshCaches(data);
  console.log(`Installed in ${data}, for .${EXTENSIONS.join(', .')}.`);
}

function remove(data: string): void {
  const files = Object.keys(FILES).map((name) => path.join(data, name));
  const installed = files.filter((file) => fs.existsSync(file));
  if (installed.length === 0) return console.log(`Nothing is installed in ${data}.`);
  for (const file of installed) fs.rmSync(file);
  refreshCaches(data);
  console.log(`Removed from ${data}.`);
}

function refreshCaches(data: string): void {
  for (const { folder, program } of CACHES) {
    const { status, error, stderr } = spawnSync(program, [path.join(data, folder)]);
    if (status !== 0)
      throw new CommandError(`${program} failed: ${error?.message ?? stderr.toString()}`.trim());
  }
  // An icon cache counts as outdated once its theme's folder is newer.
  const theme = path.join(data, 'icons/hicolor');
  if (fs.existsSync(theme)) fs.utimesSync(theme, new Date(), new Date());
}

function inDataFolder(change: (data: string) => void): void {
  if (process.platform !== 'linux') {
    throw new CommandError('this is for Linux; here, the installer registers the app');
  }
  const data = process.env.XDG_DATA_HOME || path.join(os.homedir(), '.local/share');
  try {
    change(data);
  } catch (error) {
    if (error instanceof CommandError) throw error;
    throw new CommandError(`cannot change ${data}: ${messageOf(error)}`);
  }
}

function icon(name: string): Buffer {
  return fs.readFileSync(path.join(ICONS, name));
}
