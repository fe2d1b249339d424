// Each way of installing, outside the checkout. `npm run test:install` runs these.
import { execFileSync } from 'node:child_process';
import fs from 'node:fs';
import path from 'node:path';
import { pathToFileURL } from 'node:url';
import { expect, test } from 'vitest';
import { version } from '../../package.json';
import { ROOT, RUNTIME } from '../e2e/app';
import { modelFile } from '../e2e/models';
import { scratchDesktop } from '../support/desktop';
import { NAN_AT_SECOND_LOG } from '../support/run-models';
import { scratchFolder } from '../support/scratch';

/** An installation from npm takes the checkout's runtime, so that no test downloads one. */
const WITH_RUNTIME = { ELECTRON_OVERRIDE_DIST_PATH: path.dirname(RUNTIME) };

function sh(cwd: string, program: string, ...args: string[]) {
  return execFileSync(program, args, { cwd, encoding: 'utf8', stdio: 'pipe' });
}

/** Gives the `netloupe` that npm would put on the path. */
function installGlobally(...args: string[]) {
  const prefix = scratchFolder();
  sh(prefix, 'npm', 'install', '--global', '--prefix', prefix, ...args);
  return path.join(prefix, 'bin/netloupe');
}

async function expectWorking(netloupe: string) {
  const desktop = await scratchDesktop(WITH_RUNTIME);
  const summary = desktop.run(netloupe, 'summary', modelFile('model.onnx'));
  expect(summary).toEqual({ status: 0, stdout: expect.stringMatching(/Relu +1/), stderr: '' });
  const run = desktop.run(netloupe, 'run', modelFile('nan.onnx', NAN_AT_SECOND_LOG));
  expect(run).toEqual({ status: 1, stdout: expect.stringContaining('Log “unsafe”'), stderr: '' });

  expect(desktop.run(netloupe, modelFile('typed.onnx'))).toMatchObject({ status: 0, stderr: '' });
  await desktop.expectDrawn('typed.onnx');

  expect(desktop.run(netloupe, 'desktop', 'install').status).toBe(0);
  expect(desktop.start('xdg-open', modelFile('clicked.onnx'))).toBe(0);
  await desktop.expectDrawn('clicked.onnx');
}

test('from the tar.gz, in a folder with an awkward name', async () => {
  sh(ROOT, 'npm', 'run', 'package');
  const name = `netloupe-${version}-linux-${process.arch}`;
  const folder = path.join(scratchFolder(), 'my “apps” & $tools');
  fs.mkdirSync(folder);
  sh(folder, 'tar', '-xzf', path.join(ROOT, 'dist', `${name}.tar.gz`));
  await expectWorking(path.join(folder, name, 'bin/netloupe'));
});

test('from npm’s tarball', async () => {
  const folder = scratchFolder();
  sh(ROOT, 'npm', 'pack', '--pack-destination', folder);
  await expectWorking(installGlobally(path.join(folder, `netloupe-${version}.tgz`)));
});

test('from a git URL, at the latest commit', async () => {
  const commit = sh(ROOT, 'git', 'rev-parse', 'HEAD').trim();
  const url = `git+${pathToFileURL(path.resolve(ROOT))}#${commit}`;
  await expectWorking(installGlobally('--install-links', url));
});
