// Compiled Core ML fixtures, in the layout that Apple's compiler writes.
import path from 'node:path';
import { Document } from '../../electron/document/document';
import { coreMlBytes } from './coreml';
import { scratchFolder } from './scratch';

const TYPE_FIELDS = {
  pipelineClassifier: 200,
  pipeline: 202,
  glmRegressor: 300,
  treeEnsembleClassifier: 402,
  neuralNetworkClassifier: 403,
  neuralNetwork: 500,
  mlProgram: 502,
  scaler: 604,
};

/** A number is 64 bits, and a string is led by its length. */
export function archived(...items: (number | string | Buffer)[]): Buffer {
  return Buffer.concat(
    items.map((item) => {
      if (typeof item === 'string') return archived(Buffer.byteLength(item), Buffer.from(item));
      return typeof item === 'number' ? Buffer.from(BigInt64Array.of(BigInt(item)).buffer) : item;
    }),
  );
}

function header(type: keyof typeof TYPE_FIELDS, label: string) {
  const field = Buffer.from(Uint32Array.of(TYPE_FIELDS[type]).buffer);
  return archived(field, 1, 0, 0, label, 7, 0, 0, 0);
}

/** The `coremldata.bin` of a model that keeps its whole message. */
export const wholeArchive = (type, model: object) =>
  archived(header(type, 'spec'), coreMlBytes(model));

/** The `coremldata.bin` of a model that keeps only its description. */
export function describedArchive(type, description: object, ...trailer) {
  // The description is the model's second field, after two bytes of version and a tag.
  const field = coreMlBytes({ description }).subarray(3);
  const message = field.subarray(field.findIndex((byte) => byte < 0x80) + 1);
  return archived(header(type, 'generic'), message.length, message, ...trailer);
}

/** `shapes` are `[n, k, h, w]` or fewer of the last. A section's id is its position. */
export function espressoFiles(layers: object[], shapes = {}, sections: ArrayBufferView[] = []) {
  const entryOf = (shape: number[]) => {
    const [n, k, h, w] = [1, 1, 1, ...shape].slice(-4);
    return { n, k, h, w, _rank: shape.length };
  };
  const entries = Object.entries<number[]>(shapes).map(([name, shape]) => [name, entryOf(shape)]);
  const table = sections.flatMap(({ byteLength }, id) => [id, byteLength]);
  const data = sections.map(({ buffer }) => Buffer.from(buffer));
  return {
    'model.espresso.net': JSON.stringify({ storage: 'model.espresso.weights', layers }),
    'model.espresso.shape': JSON.stringify({ layer_shapes: Object.fromEntries(entries) }),
    'model.espresso.weights': archived(sections.length, ...table, ...data),
  };
}

/** `wiring` is `inputs -> outputs`. */
export function espressoLayer(wiring: string, type: string, fields = {}) {
  const [bottom, top] = wiring.split('->').map((side) => side.trim().replaceAll(' ', ','));
  return { type, name: top, bottom, top, weights: {}, ...fields };
}

export const within = (folder: string, files: object) =>
  Object.fromEntries(Object.entries(files).map(([name, each]) => [`${folder}/${name}`, each]));

export const openCompiled = (files: object) =>
  Document.open(path.join(scratchFolder(within('m.mlmodelc', files)), 'm.mlmodelc'));
