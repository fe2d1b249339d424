// Other tests write their files with our own schemas, and would repeat a mistake in one. These were
// written, and their answers taken, by the tool that each record names. For Paddle, MindIR, GE IR
// and ExecuTorch that is protobuf or flatc with the official schema. The MindIR graph is that of
// FADA in mindspore-lab/models (Apache-2.0), without its weights; all other weights are random.
import { fileURLToPath } from 'node:url';
import { expect, test } from 'vitest';
import { Document } from '../../electron/document/document';
import { expectWeight } from '../support/inspect';
import records from './fixtures.json';

test.each(records)('$file reads as in $writer', async (record) => {
  const document = await Document.open(fileURLToPath(new URL(record.file, import.meta.url)));
  const summary = JSON.parse(document.api.reports.summary('json', false).text);
  expect(summary.format).toBe(record.format);
  expect(summary.operators).toEqual(record.operators);
  expect(summary.inputs).toMatchObject(record.inputs);
  expect(summary.outputs.map(({ name }) => name)).toEqual(record.outputs);
  for (const tensor of record.tensors) expectWeight(document, tensor);
});
