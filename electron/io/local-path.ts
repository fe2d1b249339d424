import path from 'node:path';
import { fileURLToPath } from 'node:url';
import { InputError } from './input-error';

/** The absolute path that a user means by a path or a `file://` URL. */
export function localPath(target: string): string {
  if (/^https?:\/\//i.test(target)) {
    throw new InputError('it is a web address, and Netloupe uses no network; download the file');
  }
  if (!/^file:\//i.test(target)) return path.resolve(target);
  try {
    // Unescaped, these would cut the name short, and perhaps to that of another file.
    return path.resolve(fileURLToPath(target.replace(/[#?]/g, encodeURIComponent)));
  } catch {
    throw new InputError('it is no valid URL of a file on this computer; give its path instead');
  }
}
