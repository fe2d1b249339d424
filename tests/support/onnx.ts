// ONNX fixtures: as bytes, a file, a model or an open document. onnx-notation.ts has the notation.
import type { ElementRef } from '../../electron/contract/element';
import { Document } from '../../electron/document/document';
import { readOnnx } from '../../electron/formats/onnx/read';
import { bufferSource } from '../../electron/io/byte-source';
import { InputError } from '../../electron/io/input-error';
import { operationLabel, type Model } from '../../electron/model/model';
import { onnxBytes, type Edit, type Source } from './onnx-bytes';
import { encodeOnnx } from './onnx-encoding';
import { scratchFile } from './scratch';

export { encodeOnnx, onnxBytes };

/** A model whose weight `w`, two floats, lies where these entries (`location`, …) say. */
export function onnxWithExternalWeight(entries: Record<string, string>) {
  return onnxBytes('weight w: float32[2]; y = Relu(w); output y', ({ graph }) => {
    const externalData = Object.entries(entries).map(([key, value]) => ({ key, value }));
    Object.assign(graph.initializer[0], { rawData: null, dataLocation: 'EXTERNAL', externalData });
  });
}

/** The path of a `model.onnx` that is removed when the test ends. */
export function onnxFile(source: Source, edit?: Edit) {
  return scratchFile('model.onnx', onnxBytes(source, edit));
}

/** Read from memory, so it is cheap enough for property tests. */
export function onnxModel(source: Source, edit?: Edit) {
  const folder = {
    open(name: string): never {
      throw new InputError(`the file “${name}” does not exist`);
    },
  };
  return readOnnx({ name: 'model.onnx', file: bufferSource(onnxBytes(source, edit)), folder });
}

export function onnxDocument(source: Source, edit?: Edit) {
  const bytes = onnxBytes(source, edit);
  const file = { name: 'model.onnx', path: '/model.onnx', size: bytes.length, sideFiles: [] };
  return new Document(onnxModel(bytes), file);
}

/** The first operation of this name, or the first unnamed one of this operator. */
export function operationNamed(model: Model, name: string) {
  return found(model.operations, (each) => operationLabel(each) === name, name);
}

export function valueNamed(model: Model, name: string) {
  return found(model.values, (each) => each.name === name, name);
}

export function graphNamed(model: Model, name: string) {
  return found(model.graphs, (each) => each.name === name, name);
}

/** `%x` is the value x, and any other name is an operation's. */
export function elementNamed(model: Model, name: string): ElementRef {
  return name.startsWith('%')
    ? { kind: 'value', id: valueNamed(model, name.slice(1)).id }
    : { kind: 'operation', id: operationNamed(model, name).id };
}

function found<Item>(items: readonly Item[], isIt: (item: Item) => boolean, name: string) {
  const item = items.find(isIt);
  if (!item) throw new Error(`The model has no “${name}”`);
  return item;
}
