import Long from 'long';
import type { Folder } from '../../../io/folder';
import { unlessRefused } from '../../../io/input-error';
import { asArray, asObject, asString, readJson, type JsonObject } from '../../../io/json';
import { ColorSpace, type FeatureProto, type ModelProto } from '../messages';

const METADATA = 'metadata.json';

const COLOUR_SPACES = new Map([
  ['RGB', ColorSpace.RGB],
  ['BGR', ColorSpace.BGR],
  ['Grayscale', ColorSpace.GRAYSCALE],
  ['Grayscale16Half', ColorSpace.GRAYSCALE_FLOAT16],
]);

/** Adds what the compiler's `metadata.json` knows and the program does not. It is optional. */
export function readMetadata(folder: Folder, model: ModelProto): ModelProto {
  const json = metadataIn(folder);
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

function metadataIn(folder: Folder): JsonObject {
  const list = unlessRefused(() => readJson(folder.open(METADATA), METADATA));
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
