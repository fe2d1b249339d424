import fs from 'node:fs';
import { describe, expect, onTestFinished, test, vi } from 'vitest';
import { NO_ASSUMPTIONS } from '../../electron/contract/assumptions';
import { THE_MODEL } from '../../electron/contract/element';
import { Document } from '../../electron/document/document';
import { finish } from '../../electron/model/job';
import { drawPicture } from '../support/documents';
import { elementsOf } from '../support/inspect';
import { float32, gguf, safetensorsHeader, sparseFile, upTo } from '../support/weight-files';

const LAYERS = upTo(40).map((layer) => `layers.${layer}.weight`);
const LAYER = { shape: [25_000, 10_000], size: 1e9 };

function safetensorsStart() {
  const entries = LAYERS.map((name, i) => [
    name,
    { dtype: 'F32', shape: LAYER.shape, data_offsets: [i * 1e9, (i + 1) * 1e9] },
  ]);
  const last = { dtype: 'F32', shape: [2], data_offsets: [40e9, 40e9 + 8] };
  return safetensorsHeader({ ...Object.fromEntries(entries), last });
}

function ggufStart() {
  const tensors = { ...Object.fromEntries(LAYERS.map((name) => [name, LAYER])), last: { size: 8 } };
  return gguf({ metadata: { tokens: upTo(20_000).map(String) }, tensors });
}

// NTFS fills the holes of a file that was not marked as sparse.
describe.skipIf(process.platform === 'win32')('40 GB', () => {
  test.each([
    ['safetensors', safetensorsStart],
    ['gguf', ggufStart],
  ])('of %s are drawn, listed and counted from the header alone', async (extension, start) => {
    const header = start();
    const file = sparseFile(`model.${extension}`, header, 40e9, float32(1, 2));
    const readSync = vi.spyOn(fs, 'readSync');
    onTestFinished(() => readSync.mockRestore());

    const document = await Document.open(file);
    drawPicture(document);
    document.api.inspector.select(THE_MODEL, []);
    finish(document.api.checks.report({ assumptions: NO_ASSUMPTIONS }));
    const { totals } = finish(document.api.measures.cost(NO_ASSUMPTIONS));
    expect(totals.map(({ text }) => text)).toEqual(['10 B', '40 GB']);
    expect(document.api.weights.byteMap(THE_MODEL).bytes).toBe(40e9 + 8);

    // A header of unstated length is read 64 KiB at a time.
    const bytesRead = readSync.mock.results.reduce((sum, { value }) => sum + value, 0);
    expect(bytesRead).toBeGreaterThanOrEqual(header.length);
    expect(bytesRead).toBeLessThan(header.length + 70_000);
    expect(elementsOf(document, 'last')).toEqual([1, 2]);
  });
});
