// A compiled model (.mlmodelc), read into the message that its source would have been.
import type { ByteSource } from '../../../io/byte-source';
import type { Folder } from '../../../io/folder';
import { explainImpostor } from '../../../io/impostors';
import { InputError, unlessRefused } from '../../../io/input-error';
import { checkLimit } from '../../../io/limits';
import type { ModelInput } from '../../format';
import { readEspresso } from '../espresso/files';
import { COMPILED_DATA, NETWORK_FILE, PROGRAM_TEXT, isProgramText } from '../format';
import type { FeatureProto, ModelProto } from '../messages';
import { ArchiveCursor, readArchive, type Archive } from './archive';
import { withClassification } from './classify';
import { classesInMetadata, readMetadata } from './metadata';
import { ProgramParser } from './program-text';
import { Scanner } from './scanner';
import { describeFunction } from './signature';
import { describePipeline, withGapsDescribed } from './stages';

/** Links between a pipeline's folders could make it endless. */
const MAX_MODELS = 1000;

export function readCompiled({ name, file, folder, pathInPackage }: ModelInput): ModelProto {
  if (pathInPackage) return new CompiledFolder(folder).modelIn('');
  return isProgramText(file) ? readProgram(file, name, '') : readEspresso(folder, name, file);
}

/** Each `prefix` is the folder of one model: empty, or such as `model0/` in a pipeline. */
class CompiledFolder {
  private modelCount = 0;

  constructor(private readonly folder: Folder) {}

  modelIn(prefix: string): ModelProto {
    if (++this.modelCount > MAX_MODELS) {
      throw new InputError(`the pipeline has more than ${MAX_MODELS} models`);
    }
    const archive = unlessRefused(() => this.archiveIn(prefix));
    if (archive?.isWhole) return archive.model;
    const content = this.contentIn(prefix, archive);
    // The compiler sorts a program's inputs by name, but not those of its description.
    if (content.mlProgram) archive?.model.description?.input?.sort(byName);
    return archive ? { ...content, ...archive.model } : readMetadata(this.folder, prefix, content);
  }

  private archiveIn(prefix: string): Archive {
    const name = prefix + COMPILED_DATA;
    const file = this.folder.open(name);
    return unlessRefused(
      () => readArchive(file),
      ({ message }) => {
        throw new InputError(`${name} cannot be read: ${explainImpostor(file) ?? message}`);
      },
    );
  }

  /** The model as far as the files beside its archive tell. */
  private contentIn(prefix: string, archive: Archive | undefined): ModelProto {
    const { folder } = this;
    const type = archive?.model.Type;
    const has = (name: string): boolean => folder.has(prefix + name);
    const classes = (): Archive['classes'] => archive?.classes ?? classesInMetadata(folder, prefix);

    if (type ? type === 'mlProgram' && !this.isNetworkOnly(prefix) : has(PROGRAM_TEXT)) {
      const name = prefix + PROGRAM_TEXT;
      const program = readProgram(folder.open(name), name, prefix);
      return withClassification(program, archive?.model.description, classes());
    }
    if (type ? /^(neuralNetwork|mlProgram)/.test(type) : has(NETWORK_FILE)) {
      const name = prefix + NETWORK_FILE;
      const fallback = type === 'neuralNetworkClassifier' ? {} : undefined;
      return readEspresso(folder, name, folder.open(name), classes() ?? fallback);
    }
    if (type ? type.startsWith('pipeline') : this.hasModel(`${prefix}model0/`)) {
      return this.pipelineIn(prefix, archive);
    }
    // Without other files the archive is needed, so its error is the model's.
    const { model } = archive ?? this.archiveIn(prefix);
    return model.Type ? { [model.Type]: { ...classes() }, compiled: { isPrivate: true } } : {};
  }

  /** Some compilers lower a program to a network, and keep only that. */
  private isNetworkOnly(prefix: string): boolean {
    return !this.folder.has(prefix + PROGRAM_TEXT) && this.folder.has(prefix + NETWORK_FILE);
  }

  private hasModel(prefix: string): boolean {
    return [COMPILED_DATA, PROGRAM_TEXT, NETWORK_FILE].some((name) =>
      this.folder.has(prefix + name),
    );
  }

  private pipelineIn(prefix: string, archive: Archive | undefined): ModelProto {
    const stages: ModelProto[] = [];
    const next = (): string => `${prefix}model${stages.length}/`;
    const declared = Math.min(archive?.stageCount ?? 0, MAX_MODELS);
    while (stages.length < declared || this.hasModel(next())) {
      stages.push(this.stageIn(next()));
      if (this.modelCount > MAX_MODELS) break;
    }
    const description = archive?.model.description ?? describePipeline(stages);
    const pipeline = {
      models: withGapsDescribed(stages, description),
      names: this.namesIn(prefix),
    };
    const Type = archive?.model.Type ?? 'pipeline';
    return { Type, description, [Type]: Type === 'pipeline' ? pipeline : { pipeline } };
  }

  /** A stage that cannot be read keeps what its archive says. */
  private stageIn(prefix: string): ModelProto {
    return unlessRefused(
      () => this.modelIn(prefix),
      ({ message }) => ({
        ...unlessRefused(() => this.archiveIn(prefix).model),
        compiled: { error: message },
      }),
    );
  }

  private namesIn(prefix: string): string[] | undefined {
    const name = `${prefix}modelNames/${COMPILED_DATA}`;
    if (!this.folder.has(name)) return undefined;
    return unlessRefused(() => {
      const cursor = new ArchiveCursor(this.folder.open(name));
      return cursor.list(() => cursor.text());
    });
  }
}

function byName(a: FeatureProto, b: FeatureProto): number {
  return (a.name ?? '') < (b.name ?? '') ? -1 : 1;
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
    specificationVersion: Number(opset.replace('CoreML', '')) + 1 || undefined,
    description: functions.length > 1 ? { functions, defaultFunctionName: main?.name } : main,
  };
}
