// Each row's result runs in ONNX Runtime, against values from the operator's definition.
import { expect, test } from 'vitest';
import { ROWS } from '#generated/paddle-to-onnx.js';
import { OPSETS } from '../../../electron/contract/saving';
import { expectOutputs, modelOf, onnxOf, reasonsOf } from '../../support/paddle-conversion';
import control from './cases/control';
import elementwise from './cases/elementwise';
import indexing from './cases/indexing';
import layers from './cases/layers';
import reductions from './cases/reductions';
import shapes from './cases/shapes';
import windows from './cases/windows';

const CASES = [control, elementwise, indexing, layers, reductions, shapes, windows].flat();

test('every row that converts has a case', () => {
  const hasCase = (row) =>
    CASES.some(({ form, operators }) => operators.some((name) => row[form]?.includes(name)));
  const untested = ROWS.filter((row) => !row.drop && !row.refuse && !hasCase(row));
  expect(untested.map((row) => row.paddle ?? row.pir)).toEqual([]);
});

const titleOf = ({ form, operators, attributes = {} }) =>
  `${operators.join(', ')} in ${form} ${JSON.stringify(attributes)}`;

test.each(CASES.map((each) => [titleOf(each), each]))('%s', async (_, each) => {
  const { files, inputs, outputs, since = OPSETS.lowest } = each;
  const model = await modelOf(files);
  for (const opset of new Set([since, Math.max(since, OPSETS.usual), OPSETS.highest])) {
    await expectOutputs(await onnxOf(model, opset), inputs, outputs);
  }
  if (since > OPSETS.lowest) {
    const reasons = await reasonsOf(model, since - 1);
    expect(reasons).toEqual([expect.stringContaining(`needs opset ${since} or later`)]);
  }
});
