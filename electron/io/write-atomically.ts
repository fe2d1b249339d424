import fs from 'node:fs';
import path from 'node:path';

/** Writes beside the target and renames, so that a failure leaves no half file and harms none. */
export function writeAtomically(target: string, content: string): void {
  const draft = path.join(path.dirname(target), `.${path.basename(target)}.${process.pid}.tmp`);
  try {
    fs.writeFileSync(draft, content);
    fs.renameSync(draft, target);
  } finally {
    fs.rmSync(draft, { force: true });
  }
}
