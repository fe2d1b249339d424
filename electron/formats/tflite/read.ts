import { readRoot } from '../../io/flatbuffers/schema';
import { InputError } from '../../io/input-error';
import { ModelBuilder } from '../../model/builder';
import type { Declaration, Model, ValueId } from '../../model/model';
import { tripCount } from '../control/trip-count';
import type { ModelInput } from '../format';
import type { Context } from './context';
import { FLEX } from './operators';
import { OptionReader } from './options';
import { modelProperties } from './properties';
import { findStates } from './states';
import { Storage } from './storage';
import { SubgraphReader } from './subgraphs';
import { MODEL, type SubgraphTable } from './tables';
import { statesRanks } from './types';

export async function readTfLite(input: ModelInput): Promise<Model> {
  const model = readRoot(input.file, MODEL);
  const main = model.subgraphs.at(0);
  if (!main) throw new InputError('it has no subgraph');

  const hasFlex = model.codes.some(({ custom }) => custom.startsWith(FLEX));
  const scratch = new Set<ValueId>();
  const context: Context = {
    builder: new ModelBuilder(),
    model,
    storage: new Storage(input, model),
    options: new OptionReader(input.file),
    statesRanks: statesRanks(model),
    readFlex: hasFlex ? (await import('./flex')).withTensorFlowNode : undefined,
    scratch,
  };
  const read = context.builder.finish({
    format: 'tflite',
    formatLabel: 'TFLite',
    mainGraph: new SubgraphReader(context).readAll().id,
    properties: modelProperties(context, input.file),
    runRules: { tripCount, findStates: (each, running) => findStates(each, running, scratch) },
  });
  return {
    ...read,
    inputs: asDeclared(read.inputs, main.inputs, main),
    outputs: asDeclared(read.outputs, main.outputs, main),
  };
}

/** A tensor without a name is shown by its index, which is no name that a caller could use. */
function asDeclared(
  values: readonly Declaration[],
  indexes: readonly number[],
  { tensors }: SubgraphTable,
): Declaration[] {
  return values.map(({ type }, i) => ({ name: tensors[indexes[i]]?.name ?? '', type }));
}
