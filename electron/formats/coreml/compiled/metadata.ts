import Long from 'long';
import type { Folder } from '../../../io/folder';
import { unlessRefused } from '../../../io/input-error';
import { asArray, asObject, asString, readJson, type JsonObject } from '../../../io/json';
import { ColorSpace, type FeatureProto, type ModelProto } from '../messages';
import type { Classes } from './archive';

const METADATA = 'metadata.json';

const COLOUR_SPACES = new Map([
  ['RGB', ColorSpace.RGB],
  ['BGR', ColorSpace.BGR],
  ['Grayscale', ColorSpace.GRAYSCALE],
  ['Grayscale16Half', ColorSpace.GRAYSCALE_FLOAT16],
]);

/** Adds what the optional `metadata.json` knows to a model that lacks its `coremldata.bin`. */
export function readMetadata(folder: Folder, prefix: string, model: ModelProto): ModelProto {
  const json = metadataIn(folder, prefix);
  const { specificationVersion: version, userDefinedMetadata } = json;
  const { input, output } = model.description ?? {};
  return {
    ...model,
    specificationVersion: typeof version === 'number' ? version : model.specificationVersion,
    description: {
      ...model.description,
      defaultFunctionName:
        asString(json.defaultFunctionName) || model.description?.defaultFunctionName,
      input: input?.map((feature) => described(feature, json.inputSchema)),
      output: output?.map((feature) => described(feature, json.outputSchema)),
      metadata: {
        shortDescription: asString(json.shortDescription),
        author: asString(json.author),
        license: asString(json.license),
        versionString: asString(json.version),
        userDefined: Object.entries(asObject(userDefinedMetadata)).map(([key, value]) => ({
          key,
          value: asString(value),
        })),
      },
    },
  };
}

export function classesInMetadata(folder: Folder, prefix: string): Classes | undefined {
  const labels = asArray(metadataIn(folder, prefix).classLabels);
  if (labels.length === 0) return undefined;
  return labels.every((label) => typeof label === 'number')
    ? { int64ClassLabels: { vector: labels.map((label) => Long.fromNumber(label)) } }
    : { stringClassLabels: { vector: labels.map(asString) } };
}

function metadataIn(folder: Folder, prefix: string): JsonObject {
  const name = prefix + METADATA;
  const list = folder.has(name) && unlessRefused(() => readJson(folder.open(name), name));
  return asObject(asArray(list)[0]);
}

function described(feature: FeatureProto, schemas: unknown): FeatureProto {
  const schema =
    asArray(schemas)
      .map(asObject)
      .find(({ name }) => name === feature.name) ?? {};
  const [width, height] = [schema.width, schema.height].map((size) =>
    Long.fromNumber(Number(size)),
  );
  const imageType = { width, height, colorSpace: COLOUR_SPACES.get(asString(schema.colorspace)) };
  // For an image of flexible size, the program's own tensor says more.
  const isFixedImage =
    schema.type === 'Image' && !width.isZero() && schema.hasSizeFlexibility !== '1';
  return {
    ...feature,
    shortDescription: asString(schema.shortDescription),
    type: {
      ...(isFixedImage ? { imageType } : feature.type),
      isOptional: schema.isOptional === '1',
    },
  };
}
