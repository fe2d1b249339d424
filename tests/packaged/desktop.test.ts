import fs from 'node:fs';
import path from 'node:path';
import { expect, test } from 'vitest';
import { modelFile } from '../e2e/models';
import { scratchDesktop, scratchHome } from '../support/desktop';
import { WRAPPER } from './app';

test('xdg-open draws a model, and a second one reaches the same instance', async () => {
  const desktop = await scratchDesktop();
  expect(desktop.run(WRAPPER, 'desktop', 'install').status).toBe(0);

  expect(desktop.start('xdg-open', modelFile('model.onnx'))).toBe(0);
  await desktop.expectDrawn('model.onnx');
  const [{ pid }] = desktop.windows();

  expect(desktop.start('xdg-open', modelFile('second #2 100%.ONNX'))).toBe(0);
  await desktop.expectDrawn('second #2 100%.ONNX');
  expect(desktop.windows()).toEqual([
    { title: 'model.onnx – Netloupe', pid },
    { title: 'second #2 100%.ONNX – Netloupe', pid },
  ]);
});

test('what “desktop install” registers, “desktop remove” takes away', () => {
  const { data, run } = scratchHome();
  const model = modelFile('model.onnx');
  const typeOfModel = () => run('xdg-mime', 'query', 'filetype', model).stdout.trim();
  const handler = () => run('xdg-mime', 'query', 'default', 'application/x-onnx').stdout.trim();
  const traces = () =>
    fs
      .readdirSync(data, { recursive: true, withFileTypes: true })
      .filter((entry) => entry.isFile())
      .map(({ parentPath, name }) => path.join(parentPath, name))
      .filter((file) =>
        /netloupe|onnx/.test(path.basename(file) + fs.readFileSync(file, 'latin1')),
      );

  expect(run(WRAPPER, 'desktop', 'install')).toMatchObject({ status: 0, stderr: '' });
  expect([typeOfModel(), handler()]).toEqual(['application/x-onnx', 'netloupe.desktop']);
  expect(traces()).toContain(path.join(data, 'icons/hicolor/512x512/apps/netloupe.png'));
  const entry = path.join(data, 'applications/netloupe.desktop');
  expect(run('desktop-file-validate', entry)).toEqual({ status: 0, stdout: '', stderr: '' });

  expect(run(WRAPPER, 'desktop', 'remove')).toMatchObject({ status: 0, stderr: '' });
  expect(traces()).toEqual([]);
  expect(run(WRAPPER, 'desktop', 'remove').stdout).toContain('Nothing is installed');
});
