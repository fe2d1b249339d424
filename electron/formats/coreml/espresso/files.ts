// A compiled network's files: its layers and their shapes as JSON, and its weights.
import path from 'node:path';
import Long from 'long';
import { prefixOf, type ByteSource } from '../../../io/byte-source';
import type { Folder } from '../../../io/folder';
import { explainImpostor, openWeights } from '../../../io/impostors';
import { FileError, InputError, unlessRefused } from '../../../io/input-error';
import { asObject, asString, readJson, type JsonObject } from '../../../io/json';
import { lazily } from '../../../model/memoize';
import { sliceOfFile } from '../../warnings';
import type { Classes } from '../compiled/archive';
import { ArrayDataType, ArrayMapping, ImageMapping } from '../messages';
import type { DescriptionProto, FeatureProto, ModelProto, NetworkProto } from '../messages';
import { AXES, shapeOf, type Espresso, type Layer } from './espresso';

/** `name` is the path of the `.net` file in the folder. The description is made from the layers. */
export function readEspresso(
  folder: Folder,
  name: string,
  file: ByteSource,
  classes?: Classes,
): ModelProto {
  const net = asObject(readText(file, name));
  if (!Array.isArray(net.layers)) throw new InputError(`${name} has no list of layers`);
  const stem = name.replace(/\.net$/, '');
  const storage = asString(net.storage) || path.posix.basename(`${stem}.weights`);
  const weightsFile = path.posix.join(path.posix.dirname(name), storage);
  const espresso: Espresso = {
    layers: net.layers.map(asObject).map(layerOf),
    shapes: readShapes(folder, `${stem}.shape`),
    weightsFile,
    section: sectionsOf(folder, weightsFile),
  };

  const description = describe(espresso);
  const ranks = description.input?.map(({ name }) => espresso.shapes.get(name ?? '')?.length);
  const isExact = [...espresso.shapes.values()].some(({ length }) => length < AXES.length);
  const network: NetworkProto = {
    ...classes,
    preprocessing: preprocessingOf(asObject(net.transform_params), espresso),
    arrayInputShapeMapping: isExact ? ArrayMapping.EXACT_ARRAY_MAPPING : undefined,
    imageInputShapeMapping: ranks?.includes(4) ? ImageMapping.RANK4_IMAGE_MAPPING : undefined,
  };
  const Type = classes ? 'neuralNetworkClassifier' : 'neuralNetwork';
  return { Type, [Type]: network, description, compiled: { espresso } };
}

function readText(file: ByteSource, name: string): unknown {
  const start = prefixOf(file, 64).toString('latin1');
  if (/^\s*\{/.test(start)) return readJson(file, name);
  const reason = /^(bvx|pbze)/.test(start)
    ? 'it is compressed with LZFSE, which Netloupe does not unpack'
    : (explainImpostor(file) ?? 'it is no JSON, so the model may be encrypted');
  throw new InputError(`${name} cannot be read: ${reason}`);
}

function layerOf(fields: JsonObject): Layer {
  const blobs = (list: unknown): string[] => asString(list).split(',').filter(Boolean);
  return {
    type: asString(fields.type) || 'unknown',
    name: asString(fields.name),
    inputs: blobs(fields.bottom),
    outputs: blobs(fields.top),
    fields,
  };
}

/** The layers can do without this file, since most shapes are inferred too. */
function readShapes(folder: Folder, name: string): Espresso['shapes'] {
  const json = asObject(unlessRefused(() => readText(folder.open(name), name)));
  return new Map(
    Object.entries(asObject(json.layer_shapes)).flatMap(([blob, entry]) => {
      const shape = shapeOf(asObject(entry), asObject(entry)._rank);
      return shape ? [[blob, shape]] : [];
    }),
  );
}

function sectionsOf(folder: Folder, name: string): Espresso['section'] {
  const table = lazily(() =>
    unlessRefused(
      () => readSections(openWeights(folder, name), name),
      ({ message, kind }) => new FileError(message, kind),
    ),
  );
  return (id) => {
    const sections = table();
    if (sections instanceof FileError) throw sections;
    const open = sections.get(id);
    if (!open) throw new InputError(`${name} has no section ${String(id)}`);
    return open();
  };
}

/** The file is a count, that many pairs of an id and a size, and then the sections in that order. */
function readSections(file: ByteSource, name: string): Map<unknown, () => ByteSource> {
  const bytesAt = (start: number, size: number): Buffer =>
    sliceOfFile(file, name, start, size).read(0, size);
  const pairs = bytesAt(8, Number(bytesAt(0, 8).readBigUInt64LE()) * 16);
  const sections = new Map<unknown, () => ByteSource>();
  for (let at = 0, end = 8 + pairs.length; at < pairs.length; at += 16) {
    const [start, size] = [end, Number(pairs.readBigUInt64LE(at + 8))];
    sections.set(Number(pairs.readBigUInt64LE(at)), () => sliceOfFile(file, name, start, size));
    end += size;
  }
  return sections;
}

/** Inputs are read before any layer writes them, and outputs are marked or never read. */
function describe({ layers, shapes }: Espresso): DescriptionProto {
  const [inputs, written, outputs] = [new Set<string>(), new Set<string>(), new Set<string>()];
  const marked = new Set<string>();
  for (const layer of layers) {
    for (const blob of layer.inputs) {
      if (!written.has(blob)) inputs.add(blob);
      if (!marked.has(blob)) outputs.delete(blob);
    }
    for (const blob of layer.outputs) {
      written.add(blob);
      (layer.type === 'input' ? inputs : outputs).add(blob);
      if (asObject(layer.fields.attributes).is_output) marked.add(blob);
    }
  }
  const feature = (name: string): FeatureProto => {
    const shape = shapes.get(name)?.map((size) => Long.fromNumber(size));
    return { name, type: { multiArrayType: { dataType: ArrayDataType.FLOAT32, shape } } };
  };
  return { input: [...inputs].map(feature), output: [...outputs].map(feature) };
}

function preprocessingOf(
  transforms: JsonObject,
  { shapes }: Espresso,
): NetworkProto['preprocessing'] {
  return Object.entries(transforms).map(([featureName, entry]) => {
    const field = (key: string): number => Number(asObject(entry)[key] ?? 0);
    const [redBias, greenBias, blueBias] = ['bias_r', 'bias_g', 'bias_b'].map(field);
    const isGray = shapes.get(featureName)?.at(-3) === 1;
    const biases = isGray
      ? { grayBias: redBias || greenBias || blueBias || field('bias_a') }
      : { redBias, greenBias, blueBias };
    return { featureName, scaler: { channelScale: field('scale'), ...biases } };
  });
}
