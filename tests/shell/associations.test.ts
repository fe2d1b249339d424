import fs from 'node:fs';
import { expect, test } from 'vitest';
import { OPENABLE } from '../../electron/document/open/openable';

test('the packaged app is associated with each format’s files and packages', () => {
  const config = fs.readFileSync(new URL('../../electron-builder.yml', import.meta.url), 'utf8');
  const associated = [...config.matchAll(/- ext: (\w+)/g)].map(([, extension]) => extension);
  const openable = OPENABLE.flatMap((each) => [...each.extensions, ...each.packageExtensions]);
  expect(associated.sort()).toEqual(openable.sort());
});
