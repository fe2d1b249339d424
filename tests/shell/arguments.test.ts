import { expect, test } from 'vitest';
import { parseArguments } from '../../electron/shell/arguments';

const parse = (line: string[], namesTheApp = false) =>
  parseArguments({ argv: ['electron', ...line], cwd: '/home/ml', namesTheApp });

test('paths are resolved against the caller’s folder', () => {
  expect(parse(['a.onnx', '../b.onnx', '/c.onnx']).targets).toEqual([
    '/home/ml/a.onnx',
    '/home/b.onnx',
    '/c.onnx',
  ]);
});

test('switches are dropped before the app’s own path is', () => {
  const line = ['--inspect=0', '/opt/netloupe', '--no-sandbox', 'a.onnx'];
  expect(parse(line, true).targets).toEqual(['/home/ml/a.onnx']);
});

test('a file URL is decoded, and a plain path is not', () => {
  expect(parse(['file:///m/a%20%231.onnx', 'file:///m/#2.onnx', '100%25.onnx']).targets).toEqual([
    '/m/a #1.onnx',
    '/m/#2.onnx',
    '/home/ml/100%25.onnx',
  ]);
});

test('after --, a name may begin with a dash', () => {
  expect(parse(['--', '-a.onnx']).targets).toEqual(['/home/ml/-a.onnx']);
});

test.each([[['--select', 'main / a=b']], [['--select=main / a=b']]])('%j selects', (flag) => {
  expect(parse([...flag, 'a.onnx'])).toEqual({
    targets: ['/home/ml/a.onnx'],
    select: 'main / a=b',
  });
});
