import { expect, test } from 'vitest';
import { desktopEntry } from '../../electron/cli/desktop/documents';

// By the Desktop Entry Specification: an argument is quoted first, and then escaped as any value.
test.each([
  ['/opt/模型/netloupe', '/opt/模型/netloupe'],
  ['/my apps/netloupe', '"/my apps/netloupe"'],
  ['/100%/netloupe', '/100%%/netloupe'],
  ['/$a/"b"/netloupe', String.raw`"/\\$a/\\"b\\"/netloupe"`],
  [String.raw`/a\b/netloupe`, String.raw`"/a\\\\b/netloupe"`],
])('the desktop entry starts %s', (program, written) => {
  expect(desktopEntry([program]).split('\n')).toContain(`Exec=${written} %U`);
});
