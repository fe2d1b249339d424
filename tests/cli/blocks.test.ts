import { expect, test } from 'vitest';
import { netloupe, netloupeJson } from '../support/cli';
import { encoder } from '../support/encoder';
import { onnxFile } from '../support/onnx';

test('blocks prints a table, or JSON', () => {
  const file = onnxFile(encoder(4));
  expect(netloupe('blocks', file).stdout).toMatch(
    /\nSelf-attention +2 heads × 4 +16 +main \/ layer.0–3 \/ layer.0 \/ attention\n/,
  );
  expect(netloupeJson('blocks', file).filter(({ kind }) => kind === 'mlp')).toHaveLength(4);
});

test('blocks says so where there are none, and succeeds', () => {
  expect(netloupe('blocks', onnxFile('input x; y = Sin(x); output y'))).toEqual({
    status: 0,
    stdout: '',
    stderr: 'No standard block was found in the main graph.\n',
  });
});
