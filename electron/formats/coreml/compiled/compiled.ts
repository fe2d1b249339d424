// A compiled model (.mlmodelc), read into the message that its source would have been.
import type { ByteSource } from '../../../io/byte-source';
import type { Folder } from '../../../io/folder';
import { InputError } from '../../../io/input-error';
import { checkLimit } from '../../../io/limits';
import type { ModelInput } from '../../format';
import { PROGRAM_TEXT } from '../format';
import type { FeatureProto, ModelProto } from '../messages';
import { specificationVersionOf } from '../properties';
import { readMetadata } from './metadata';
import { ProgramParser } from './program-text';
import { Scanner } from './scanner';
import { describeFunction } from './signature';

export function readCompiled({ name, file, folder, pathInPackage }: ModelInput): ModelProto {
  if (!pathInPackage) return readProgram(file, name, '');
  const model =
    pathInPackage === PROGRAM_TEXT ? readProgram(file, PROGRAM_TEXT, '') : readPipeline(folder);
  return readMetadata(folder, model);
}

function readProgram(file: ByteSource, fileName: string, modelFolder: string): ModelProto {
  checkLimit('fieldBytes', file.size);
  const scanner = new Scanner(file.read(0, file.size).toString(), fileName);
  const mlProgram = new ProgramParser(scanner, modelFolder).program();

  const functions = (mlProgram.functions ?? []).map(({ key, value }) => ({
    name: key,
    ...describeFunction(value ?? {}),
  }));
  const main = functions.find(({ name }) => name === 'main') ?? functions.at(0);
  const opset = mlProgram.functions?.[0]?.value?.opset ?? '';
  return {
    Type: 'mlProgram',
    mlProgram,
    specificationVersion: specificationVersionOf(opset.replace('ios', '')),
    description: functions.length > 1 ? { functions, defaultFunctionName: main?.name } : main,
  };
}

/** A pipeline's models have their own folders. Values that none makes or uses are its own. */
function readPipeline(folder: Folder): ModelProto {
  const models: ModelProto[] = [];
  for (let member = 'model0/'; isMember(folder, member); member = `model${models.length}/`) {
    const file = `${member}${PROGRAM_TEXT}`;
    if (!folder.has(file)) {
      throw new InputError(
        `its ${member} is no ML Program, and only those can be read once compiled`,
      );
    }
    models.push(readProgram(folder.open(file), file, member));
  }
  const all = (side: 'input' | 'output' | 'state'): FeatureProto[] => {
    const features = models.flatMap(({ description }) => description?.[side] ?? []);
    return [...new Map(features.map((feature) => [feature.name, feature])).values()];
  };
  const without = (features: FeatureProto[], others: FeatureProto[]): FeatureProto[] =>
    features.filter(({ name }) => !others.some((other) => other.name === name));
  return {
    Type: 'pipeline',
    pipeline: { models },
    description: {
      input: without(all('input'), all('output')),
      output: without(all('output'), all('input')),
      state: all('state'),
    },
  };
}

function isMember(folder: Folder, member: string): boolean {
  return folder.has(`${member}${PROGRAM_TEXT}`) || folder.has(`${member}coremldata.bin`);
}
