import { createHash } from 'node:crypto';
import fs from 'node:fs';
import path from 'node:path';
import { ROOT } from './process.js';

/**
 * Does `work` unless it was already done for these same inputs.
 * @param {object} step
 * @param {string[]} step.inputs Files and folders, from the project's root.
 * @param {string} step.output The folder that the work fills.
 * @param {() => void | Promise<void>} work
 */
export async function whenChanged({ inputs, output }, work) {
  const stamp = path.join(ROOT, output, '.inputs');
  const fingerprint = fingerprintOf(inputs);
  if (fs.existsSync(stamp) && fs.readFileSync(stamp, 'utf8') === fingerprint) return;
  fs.rmSync(stamp, { force: true });
  await work();
  fs.writeFileSync(stamp, fingerprint);
}

/** @param {string[]} inputs */
function fingerprintOf(inputs) {
  const hash = createHash('sha256');
  for (const file of inputs.flatMap((input) => filesIn(path.join(ROOT, input)))) {
    hash.update(path.relative(ROOT, file)).update(fs.readFileSync(file));
  }
  return hash.digest('hex');
}

/**
 * @param {string} target
 * @returns {string[]}
 */
function filesIn(target) {
  if (!fs.statSync(target).isDirectory()) return [target];
  return fs.readdirSync(target).flatMap((name) => filesIn(path.join(target, name)));
}
