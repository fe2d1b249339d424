import type { Hash } from 'node:crypto';

/** Importing `node:crypto` would slow every start by some 10 ms. */
export function sha256(): Hash {
  return process.getBuiltinModule('node:crypto').createHash('sha256');
}
