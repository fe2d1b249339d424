import fs from 'node:fs';
import path from 'node:path';
import { expect, test } from 'vitest';
import { until } from '../e2e/app';
import { modelFile } from '../e2e/models';
import { scratchHome } from '../support/desktop';
import { scratchFile, scratchFolder } from '../support/scratch';
import { PACKAGE, WRAPPER, launchPackaged } from './app';

/** An archive starts with a table of its files, as JSON. */
function archivedFiles(archive: string) {
  const bytes = fs.readFileSync(archive);
  const namesIn = ({ files }) =>
    Object.entries(files).flatMap(([name, entry]) =>
      entry['files'] ? namesIn(entry).map((inner) => `${name}/${inner}`) : name,
    );
  return namesIn(JSON.parse(bytes.toString('utf8', 16, 16 + bytes.readUInt32LE(12))));
}

test('the package holds built code and resources, and nothing else', () => {
  const resources = path.join(PACKAGE, 'resources');
  expect(fs.readdirSync(resources).sort()).toEqual([
    'LICENSE.txt',
    'app.asar',
    'icons',
    'samples',
    'tools',
  ]);
  const isBuilt = /^out\/.*(\.(c?js|css|html|svg|wasm|woff2?)|\/licenses\.md)$/;
  const files = archivedFiles(path.join(resources, 'app.asar'));
  expect(files.filter((file) => !isBuilt.test(file))).toEqual(['package.json']);
});

test('the wrapper is the command line, also through a link', () => {
  const link = path.join(scratchFolder(), 'a link');
  fs.symlinkSync(path.relative(path.dirname(link), WRAPPER), link);
  const { run } = scratchHome();
  const { stdout, ...rest } = run(link, 'find', modelFile('模型 #1 100%.onnx'), 'op:Relu');
  expect(rest).toEqual({ status: 0, stderr: '' });
  expect(stdout).toMatch(/^Relu +main \/ clip\n$/);
  expect(run(link, 'summary', scratchFile('empty.onnx', '')).status).toBe(2);
});

test('the fuses keep out Node’s options and its inspector', async () => {
  const script = scratchFile('intruder.cjs', 'console.error("intruder")');
  const { page, log } = await launchPackaged(['--inspect=0'], {
    env: { NODE_OPTIONS: `--require ${script}` },
  });
  await until(page, 'empty');
  expect(log()).not.toMatch(/intruder|Debugger listening/);
});
