import { expect, test } from 'vitest';
import { diffCommand } from '../../renderer/changes/diff-command';

test.each([
  [['/m/a.onnx', '/m/b.onnx'], 0, '/m/a.onnx /m/b.onnx'],
  [['/my $m/a', "/it's"], 1e-7, String.raw`'/my $m/a' '/it'\''s' --tolerance 1e-7`],
  [['C:\\my m\\a', 'C:\\b'], 0, String.raw`"C:\my m\a" "C:\b"`],
])('%j are compared by a command that a shell reads as meant', (files, tolerance, rest) => {
  expect(diffCommand(files, tolerance)).toBe(`netloupe diff ${rest}`);
});
