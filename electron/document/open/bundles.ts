// Apple's bundles are folders that stand for one thing, and may keep models at any depth.
import fs from 'node:fs';
import path from 'node:path';
import { namesIn } from '../../io/paths';
import { extensionOf, hasPackageExtension } from './recognise';

const EXTENSIONS = ['app', 'appex', 'bundle', 'framework', 'xcarchive', 'xcframework'];

export function isBundle(folder: string): boolean {
  return EXTENSIONS.includes(extensionOf(folder));
}

/** Its files and packages, as paths in it. A framework's links only lead to these a second time. */
export function filesOfBundle(folder: string): string[] {
  return namesIn(folder).flatMap((name) => {
    const entry = path.join(folder, name);
    const stats = fs.lstatSync(entry, { throwIfNoEntry: false });
    if (!stats || stats.isSymbolicLink()) return [];
    if (!stats.isDirectory() || hasPackageExtension(name)) return [name];
    return filesOfBundle(entry).map((inner) => `${name}/${inner}`);
  });
}
