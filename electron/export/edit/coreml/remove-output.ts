import type { OutputEdit } from '../../../contract/edits-api';
import type { ByteSource } from '../../../io/byte-source';
import { InputError, unlessRefused } from '../../../io/input-error';
import type { RawMessage } from '../../../io/protobuf/raw-message';
import { functionsOf } from '../../../model/entry-points';
import { NONE, type Graph, type Model } from '../../../model/model';
import { delimited } from '../../protobuf/encode';
import { inside, type FieldRules, type Rule } from '../../protobuf/rewrite';
import { describeRemoved, lastOutput, unknownName } from '../editor';
import type { Edited, SourcedModel } from '../editor';
import { unneededIn } from '../unneeded';
import { describing, descriptionsOf, droppingNamed, featureNames, inFunctions } from './parts';
import { inPipeline, kindOf, pipelineIn, predictedNames, rawModel, readAs } from './parts';
import { rewritten, typeOf } from './parts';

/** What goes with an output of a function, a network or a pipeline. */
interface Removal {
  /** The rule for its list of operations, layers or stages. */
  readonly steps: Rule;
  readonly count: number;
  readonly inputs: readonly string[];
}

export function removeOutput(model: SourcedModel, edit: OutputEdit): Edited {
  const raw = rawModel(model.source.bytes);
  const { name } = edit;
  const all = descriptionsOf(raw, edit.function);
  const having = all.filter((each) => featureNames(each, 'output').includes(name));
  if (having.length === 0) {
    const known = all.flatMap((each) => featureNames(each, 'output'));
    throw unknownName('output', name, known);
  }
  if (having.some((each) => featureNames(each, 'output').length === 1)) throw lastOutput(name);
  if (having.some((each) => predictedNames(each).includes(name))) {
    throw new InputError(`“${name}” is what the model predicts, so it must stay an output`);
  }

  const kind = kindOf(raw);
  if (kind === 'other') throw new InputError(`a ${typeOf(raw)} always gives all its outputs`);
  const removalOf = (functionName: string): Removal => {
    if (kind === 'pipeline') return removalFromPipeline(model, raw, name);
    const graph = kind === 'program' ? functionsOf(model).get(functionName) : model.mainGraph;
    return removalFromGraph(model, model.graphs[graph ?? NONE], name, lossInputs(raw));
  };
  const removals = new Map(having.map((each) => [each.function, removalOf(each.function)]));
  const description = describing((functionName) => {
    const removal = removals.get(functionName);
    const input = removal && droppingNamed(removal.inputs);
    return (
      input && inside({ output: droppingNamed([name]), input, state: input, trainingInput: input })
    );
  });

  const [first] = removals.values();
  const content: Record<typeof kind, FieldRules> = {
    program: { mlProgram: inFunctions((each) => functionRule(removals.get(each), name)) },
    network: {
      [typeOf(raw)]: inside({
        layers: first.steps,
        preprocessing: droppingNamed(first.inputs, 'featureName'),
      }),
    },
    pipeline: inPipeline({ models: first.steps, names: first.steps }),
  };
  const noun = { program: 'operation', network: 'layer', pipeline: 'stage' }[kind];
  const count = [...removals.values()].reduce((sum, each) => sum + each.count, 0);
  const inputs = new Set([...removals.values()].flatMap((each) => each.inputs));
  return {
    model: rewritten(model, { description, ...content[kind] }),
    notes: describeRemoved({ [noun]: count }, [...inputs]),
  };
}

/** The blobs that an updatable network is trained on. */
function lossInputs(model: RawMessage): string[] {
  const losses =
    model.message(typeOf(model))?.message('updateParams')?.messages('lossLayers') ?? [];
  return losses.flatMap(({ fields }) =>
    fields.flatMap(({ message }) => message?.text('input') ?? []),
  );
}

function removalFromGraph(
  model: Model,
  graph: Graph | undefined,
  name: string,
  alsoKept: readonly string[],
): Removal {
  if (!graph) throw new InputError(`the function that gives “${name}” is missing`);
  const isIt = (id: number): boolean => model.values[id].name === name;
  const trained = model.values.filter((each) => alsoKept.includes(each.name)).map(({ id }) => id);
  const kept = [...graph.outputs.filter((id) => !isIt(id)), ...trained];
  const { operations, values } = unneededIn(model, graph, graph.outputs.filter(isIt), kept);
  return {
    steps: (_, index) => (operations.has(graph.operations[index]) ? [] : undefined),
    count: operations.size,
    inputs: graph.inputs.filter((id) => values.has(id)).map((id) => model.values[id].name),
  };
}

function functionRule(removal: Removal | undefined, name: string): Rule | undefined {
  if (!removal) return undefined;
  const outputs: Rule = ({ text }) => (text === name ? [] : undefined);
  const block = inside({ value: inside({ outputs, operations: removal.steps }) });
  const blockSpecializations: Rule = (field, index) => {
    if (index > 0) throw new InputError('the function has a block for each of several opsets');
    return block(field, index);
  };
  return inside({ inputs: droppingNamed(removal.inputs), blockSpecializations });
}

/** From the last stage back, each loses the outputs that nothing reads any more, or goes whole. */
function removalFromPipeline(model: SourcedModel, raw: RawMessage, name: string): Removal {
  const { operations, inputs } = model.graphs[model.mainGraph];
  const namesOf = (ids: readonly number[]): string[] =>
    ids.map((id) => model.values[id]).flatMap((value) => (value.tensor ? [] : value.name));
  const needed = new Set(model.outputs.map((each) => each.name).filter((each) => each !== name));
  const released = new Set([name]);
  const isUnneeded = (each: string): boolean => released.has(each) && !needed.has(each);
  const replacements = new Map<number, ByteSource | undefined>();

  for (const [index, field] of [...(pipelineIn(raw)?.all('models') ?? []).entries()].reverse()) {
    const operation = model.operations[operations[index]];
    const [read, given] = [namesOf(operation.inputs), namesOf(operation.outputs)];
    const unneeded = given.filter(isUnneeded);
    let stillRead = read;
    if (unneeded.length > 0 && !given.some((each) => needed.has(each))) {
      replacements.set(index, undefined);
      stillRead = [];
    } else if (unneeded.length > 0) {
      const before = readAs(model, field.content);
      const stage = unneeded.reduce(withoutOutput, before);
      const takes = ({ inputs }: Model, each: string): boolean =>
        inputs.some((i) => i.name === each);
      replacements.set(index, stage.source.bytes);
      stillRead = read.filter((each) => takes(stage, each) || !takes(before, each));
    }
    for (const each of read) (stillRead.includes(each) ? needed : released).add(each);
  }
  return {
    steps: ({ wire, name: list }, index) => {
      if (!replacements.has(index)) return undefined;
      const bytes = replacements.get(index);
      if (!bytes) return [];
      return list === 'models' ? delimited(wire.number, [bytes]) : undefined;
    },
    count: [...replacements.values()].filter((bytes) => !bytes).length,
    inputs: namesOf(inputs).filter(isUnneeded),
  };
}

/** A stage that cannot do without an output keeps it, which harms nothing. */
function withoutOutput(stage: SourcedModel, name: string): SourcedModel {
  return unlessRefused(() => removeOutput(stage, { kind: 'remove-output', name }).model) ?? stage;
}
