import fs from 'node:fs';
import { TestRunner, type TestContext } from 'vitest';

/** Makes a symbolic link, or skips the test where Windows allows none: outside Developer Mode. */
export function symlinkOrSkip(
  target: string,
  link: string,
  context: Pick<TestContext, 'skip'> = TestRunner.getCurrentTest().context,
) {
  try {
    fs.symlinkSync(target, link);
  } catch (error) {
    if (process.platform !== 'win32' || error.code !== 'EPERM') throw error;
    context.skip('symbolic links need Developer Mode');
  }
}
