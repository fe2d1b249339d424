import fs from 'node:fs';
import path from 'node:path';
import { describe, expect, test } from 'vitest';
import { version } from '../../package.json';
import { netloupe } from '../support/cli';
import { onnxBytes, onnxFile, onnxWithExternalWeight } from '../support/onnx';
import { scratchFile, scratchFolder } from '../support/scratch';

const MODEL = onnxBytes('input x; y = Relu(x); output y');

/** Status 2, no results, and one line that has this in it. */
function expectRefusal({ status, stdout, stderr }, message) {
  expect([status, stdout]).toEqual([2, '']);
  expect(stderr.trimEnd().split('\n')).toEqual([expect.stringContaining(message)]);
}

test('--version prints the version', () => {
  expect(netloupe('--version')).toMatchObject({ status: 0, stdout: `${version}\n` });
});

test.each(['summary', 'find'])('%s --help has an example', (command) => {
  const { status, stdout } = netloupe(command, '--help');
  expect(status).toBe(0);
  expect(stdout).toMatch(new RegExp(`Example:\\n +netloupe ${command} `));
});

test.each([
  [['summary'], "missing required argument 'file'"],
  [['summary', 'model.onnx', '--colour'], "unknown option '--colour'"],
  [['sumary'], 'sumary is neither a file nor a command'],
])('%j is wrong usage', (args, message) => {
  expectRefusal(netloupe(...args), message);
});

describe('a file that cannot be opened is named with the cause', () => {
  test('when it is missing', () => {
    const file = path.join(scratchFolder(), 'gone.onnx');
    expectRefusal(netloupe('summary', file), `netloupe: cannot open ${file}: it does not exist`);
  });

  test('when it is cut off', () => {
    const file = scratchFile('模型 #1 100%.onnx', MODEL.subarray(0, 20));
    expectRefusal(netloupe('summary', file, '--json'), `${file}: it ends early, after 20 bytes`);
  });
});

describe('-o', () => {
  test('writes the results to a file instead', () => {
    const output = path.join(scratchFolder(), 'summary.json');
    const run = netloupe('summary', onnxFile(MODEL), '--json', '-o', output);
    expect(run).toEqual({ status: 0, stdout: '', stderr: '' });
    expect(JSON.parse(fs.readFileSync(output, 'utf8')).operations).toBe(1);
  });

  test('needs a folder that exists', () => {
    const output = path.join(scratchFolder(), 'gone/summary.txt');
    expectRefusal(netloupe('summary', onnxFile(MODEL), '-o', output), 'its folder does not exist');
  });

  test.each(['model.onnx', 'w.bin'])('never overwrites %s', (name) => {
    const files = {
      'model.onnx': onnxWithExternalWeight({ location: 'w.bin' }),
      'w.bin': Buffer.alloc(8),
    };
    const folder = scratchFolder(files);
    const output = path.join(folder, name);
    expectRefusal(netloupe('summary', folder, '-o', output), 'it is part of the model');
    expect(fs.readFileSync(output)).toEqual(files[name]);
  });
});
