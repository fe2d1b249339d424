import os from 'node:os';

/** The kernel's version in macOS 13. */
const MIN_DARWIN = 22;
const FIRST_ELECTRON_THAT_NEEDS_IT = 44;

/**
 * Why this Mac cannot start that version of Electron. Undefined if it can, or is no Mac.
 * @param {string} version
 */
export function macOsError(version, platform = process.platform, release = os.release()) {
  const isTooOld = platform === 'darwin' && parseInt(release) < MIN_DARWIN;
  if (!isTooOld || parseInt(version) < FIRST_ELECTRON_THAT_NEEDS_IT) return undefined;
  return (
    `Electron ${version} needs macOS 13 or later. On this Mac, set ELECTRON_OVERRIDE_DIST_PATH ` +
    'to the folder of an Electron of version 41 to 43.'
  );
}
