import { execFileSync, spawn, spawnSync } from 'node:child_process';
import { once } from 'node:events';
import fs from 'node:fs';
import path from 'node:path';
import { gzipSync } from 'node:zlib';
import { describe, expect, test } from 'vitest';
import { CLI, netloupe } from '../support/cli';
import { decoded } from '../support/cuts';
import { heavyOnnx, writeSparse } from '../support/heavy-onnx';
import { symlinkOrSkip } from '../support/links';
import { onnxBytes, onnxWithExternalWeight } from '../support/onnx';
import { scratchFolder } from '../support/scratch';

const MODEL = onnxBytes('input x: float32[2]; act: y = Relu(x); output y');

const NPY = Buffer.from('\x93NUMPY\x01\x00', 'latin1');

/** A folder with `a.onnx` and these files, and the function that gives a path in it. */
function setUp(files = {}) {
  const folder = scratchFolder({ 'a.onnx': MODEL, ...files });
  return (name = '') => path.join(folder, name);
}

function expectKept(file: string, args: string[], message: string) {
  const before = fs.readFileSync(file);
  const { status, stderr } = netloupe(...args);
  expect([status, stderr]).toEqual([2, expect.stringContaining(message)]);
  expect(fs.readFileSync(file)).toEqual(before);
}

describe('an input is never overwritten', () => {
  test.each([
    ['check', ['--supported'], 'Relu\n'],
    ['profile', [], 'name,ms\nact,2\n'],
    ['paths', ['--debug-info'], fs.readFileSync('resources/samples/control_flow.debug_info.json')],
    ['header', [], MODEL],
  ])('by %s %s', (command, flags, content) => {
    const at = setUp({ input: content });
    fs.linkSync(at('input'), at('twin'));
    const args = [command, at('a.onnx'), ...flags, at('input'), '-o', at('twin')];
    expectKept(at('twin'), args, 'another input');
  });

  test('through a link, even by a model', () => {
    const at = setUp();
    symlinkOrSkip('a.onnx', at('link.onnx'));
    expectKept(at('a.onnx'), ['extract', at('a.onnx'), '-o', at('link.onnx')], 'never changed');
  });

  test('nor a side file that lies where it is not read', () => {
    const model = onnxWithExternalWeight({ location: '../w.bin' });
    const at = setUp({ 'inner/m.onnx': model, 'w.bin': 'weights!' });
    expectKept(at('w.bin'), ['summary', at('inner/m.onnx'), '-o', at('w.bin')], 'never changed');
  });

  test('nor is a file added to its package by another way in', () => {
    const at = setUp();
    fs.cpSync('resources/samples/control_flow.mlpackage', at('m.mlpackage'), { recursive: true });
    symlinkOrSkip(at('m.mlpackage/Data'), at('way'));
    expect(netloupe('summary', at('m.mlpackage'), '-o', at('way/new.txt')).status).toBe(2);
    expect(fs.existsSync(at('way/new.txt'))).toBe(false);
  });
});

describe('another model', () => {
  test.each([
    ['b.onnx', MODEL.subarray(0, 9)],
    ['download', MODEL],
    ['b.gz', gzipSync(MODEL)],
    ['b.onnx.data', 'weights!'],
    ['w.bin', Buffer.alloc(8)],
    ['weight.bin', 'weights!'],
    ['variables.data-00000-of-00001', '????'],
    ['conv1.w_0', Buffer.from(Float32Array.of(0.1, -0.7, 0.3).buffer)],
    ['w.png', Buffer.alloc(8)],
    ['w.npy', NPY],
    ['keras', Buffer.from('\x89HDF\r\n\x1a\n', 'latin1')],
  ])('called %s is not replaced by a header', (name, content) => {
    const at = setUp({ [name]: content });
    expectKept(at(name), ['header', '-o', at(name), at('a.onnx')], 'it holds a model');
  });

  test('is replaced by a model', () => {
    const at = setUp({ 'b.onnx': onnxBytes('input x; y = Neg(x); output y') });
    expect(netloupe('extract', at('a.onnx'), '-o', at('b.onnx')).status).toBe(0);
    expect(decoded(fs.readFileSync(at('b.onnx'))).graph.node[0].opType).toBe('Relu');
  });

  test.each([
    ['b.onnx.data', Buffer.alloc(8)],
    ['w.pdiparams', Buffer.alloc(8)],
    ['b.gz', gzipSync(MODEL)],
    ['b.tflite', Buffer.from('\x1c\0\0\0TFL3')],
  ])('called %s is not replaced by an ONNX model', (name, content) => {
    const at = setUp({ [name]: content });
    expectKept(at(name), ['extract', at('a.onnx'), '-o', at(name)], 'it holds a model');
  });

  test('is not suspected in an earlier array, or in a table that Excel saved', () => {
    const table = Buffer.from('größe;1\r\n', 'latin1');
    const model = onnxWithExternalWeight({ location: 'w.bin' });
    const at = setUp({ 'm.onnx': model, 'w.bin': 'weights!', 'w.npy': NPY, 'w.csv': table });
    const save = (name) => netloupe('tensors', at('m.onnx'), 'w', '-o', at(name)).status;
    expect([save('w.npy'), save('w.csv')]).toEqual([0, 0]);
  });

  test('is not suspected in an earlier picture', () => {
    const at = setUp();
    const run = () => netloupe('draw', at('a.onnx'), '-o', at('a.png')).status;
    expect([run(), run()]).toEqual([0, 0]);
  });

  test('is not suspected in an earlier result beside the model', () => {
    const at = setUp();
    const run = () => netloupe('summary', at(), '--json', '-o', at('model.json')).status;
    expect([run(), run()]).toEqual([0, 0]);
  });
});

describe.skipIf(process.platform === 'win32')('on POSIX', () => {
  const inShell = (script: string, cwd: string) =>
    spawnSync('sh', ['-c', `netloupe() { "${process.execPath}" "${CLI}" "$@"; }; ${script}`], {
      cwd,
      encoding: 'utf8',
    });

  test('replacing keeps the mode, and writes through a link', () => {
    const at = setUp({ 'real/out.txt': 'old' });
    fs.chmodSync(at('real/out.txt'), 0o660);
    fs.symlinkSync('real/out.txt', at('link'));
    fs.symlinkSync('real/new.txt', at('dangling'));
    for (const link of [at('link'), at('dangling')]) {
      netloupe('summary', at('a.onnx'), '-o', link);
      expect(fs.lstatSync(link).isSymbolicLink()).toBe(true);
      expect(fs.readFileSync(link, 'utf8')).toContain('Relu');
    }
    expect(fs.statSync(at('real/out.txt')).mode & 0o777).toBe(0o660);
    expect(fs.readdirSync(at('real'))).toEqual(['new.txt', 'out.txt']);
  });

  test('a descriptor is written into, also where a file is behind it', () => {
    const at = setUp({ log: 'first\n' });
    inShell('netloupe summary a.onnx -o /dev/fd/1 >> log', at());
    expect(fs.readFileSync(at('log'), 'utf8')).toMatch(/^first\n[^]*Relu/);
  });

  test('a part on standard output has no report mixed in', () => {
    const at = setUp();
    inShell(
      'netloupe extract a.onnx -o b.onnx; netloupe extract a.onnx -o /dev/fd/1 | cat >c',
      at(),
    );
    expect(fs.readFileSync(at('c'))).toEqual(fs.readFileSync(at('b.onnx')));
  });

  test('a named pipe stays one', () => {
    const at = setUp();
    execFileSync('mkfifo', [at('pipe')]);
    const { stdout } = inShell('cat pipe & netloupe summary a.onnx -o pipe; wait', at());
    expect([stdout, fs.statSync(at('pipe')).isFIFO()]).toEqual([
      expect.stringMatching('Relu'),
      true,
    ]);
  });

  test.each(['', '-o /dev/fd/1'])('a closed pipe is quiet: draw %s', (flags) => {
    const { stderr } = inShell(`(netloupe draw a.onnx ${flags}; echo $? >&2) | true`, setUp()());
    expect(stderr).toBe('0\n');
  });

  test
    .runIf(fs.existsSync('/dev/full'))
    .each(['check a.onnx --supported ops', 'draw a.onnx', '-h'])(
    'a full disk is one message and status 2: %s',
    (command) => {
      expect(inShell(`netloupe ${command} > /dev/full`, setUp({ ops: 'Neg' })())).toMatchObject({
        status: 2,
        stderr: 'netloupe: cannot write to standard output: the disk is full\n',
      });
    },
  );

  test('so is a file that takes only a part of the output', () => {
    const sample = path.resolve('resources/samples/resnet50-narrow.onnx');
    const { status, stderr } = inShell(`ulimit -f 1; netloupe paths "${sample}" > out`, setUp()());
    expect([status, stderr]).toEqual([2, expect.stringMatching(/^netloupe: cannot write.*\n$/)]);
  });

  /** Starts a save that takes long, and returns once its draft is there. */
  async function startSaving() {
    const at = setUp({ 'out/w.npy': 'old' });
    writeSparse(at('heavy.onnx'), heavyOnnx(1, 2 ** 30));
    const watcher = fs.watch(at('out'));
    const args = ['tensors', at('heavy.onnx'), 'w0', '-o', at('out/w.npy')];
    const child = spawn(process.execPath, [CLI, ...args]);
    await once(watcher, 'change');
    watcher.close();
    return { at, child };
  }

  test.each(['SIGINT', 'SIGTERM'] as const)('%s leaves the old file and no draft', async (name) => {
    const { at, child } = await startSaving();
    child.kill(name);
    expect(await once(child, 'exit')).toEqual([null, name]);
    expect(fs.readdirSync(at('out'))).toEqual(['w.npy']);
    expect(fs.readFileSync(at('out/w.npy'), 'utf8')).toBe('old');
  });

  test('the next save removes the draft of a killed process, and not of a living one', async () => {
    const { at, child } = await startSaving();
    const filesAfterSave = () => {
      netloupe('summary', at('a.onnx'), '-o', at('out/a.txt'));
      return fs.readdirSync(at('out'));
    };
    child.kill('SIGSTOP');
    const whileAlive = filesAfterSave();
    child.kill('SIGKILL');
    await once(child, 'exit');
    expect(whileAlive).toHaveLength(3);
    expect(filesAfterSave()).toEqual(['a.txt', 'w.npy']);
  });
});
