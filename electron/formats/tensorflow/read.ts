import { formatCount } from '../../contract/wording';
import type { Folder } from '../../io/folder';
import { FileError, InputError, unlessRefused } from '../../io/input-error';
import { decodeMessage } from '../../io/protobuf/decode';
import { ModelBuilder } from '../../model/builder';
import type { Declaration, Model, PropertyGroup } from '../../model/model';
import { binding, propertyGroup, type Fact } from '../../model/properties';
import { formatType } from '../../model/value-type';
import type { ModelInput } from '../format';
import { opaqueFact } from '../metadata';
import { Checkpoint } from './checkpoint/checkpoint';
import type { Context } from './context';
import { parameterRules, runRulesOf } from './cost-rules';
import { recognise, type Form } from './format';
import { modelSchema, type MetaGraphProto, type SavedModelProto } from './messages';
import { declarationsOf, portsIn, readMetaGraph } from './meta-graph';
import { signaturesOf } from './serving';
import { findStates } from './states';

const LABELS: Record<Form, string> = {
  SavedModel: 'TensorFlow SavedModel',
  MetaGraphDef: 'TensorFlow MetaGraph',
  GraphDef: 'TensorFlow GraphDef',
};

const UNUSED_RESULTS = 65_536;

/** A checkpoint also holds the contents of tables, and what Python's objects say of themselves. */
const NO_VARIABLE = /-(keys|values)$|\/\.ATTRIBUTES\/(?!VARIABLE_VALUE)/;

export function readTensorFlow(input: ModelInput): Model {
  const form = recognise(input.file) ?? 'SavedModel';
  const { message, notes, warnings } = decodeMessage<object>(
    input,
    modelSchema(),
    `tensorflow.${form}`,
  );
  const protos = metaGraphsIn(message, form);
  if (!protos.some(({ graphDef }) => graphDef)) {
    throw new InputError('it has no graph; the export may not have finished');
  }

  const builder = new ModelBuilder();
  for (const warning of warnings) builder.warn(warning);
  const checkpoint = openCheckpoint(input, form);
  if (checkpoint instanceof Checkpoint)
    for (const warning of checkpoint.warnings) builder.warn(warning);
  const file = { builder, notes, checkpoint, allowResults: resultAllowance(input.file.size) };
  const metaGraphs = protos.map((proto) => {
    if (protos.length === 1) return readMetaGraph(file, proto);
    const properties = metaGraphProperties(proto);
    const parent = builder.addContainer({ name: tagsOf(proto), tag: 'meta graph', properties });
    return readMetaGraph(file, proto, parent);
  });
  const [first] = metaGraphs;
  for (const tensor of checkpoint instanceof Checkpoint ? checkpoint.tensors.values() : []) {
    if (metaGraphs.some(({ variables }) => variables.claims(tensor))) continue;
    const origin = NO_VARIABLE.test(tensor.name) ? 'result' : 'weight';
    builder.setTensor(builder.addValue(first.top, tensor.name, origin), tensor);
  }

  const { inputs, outputs } = first;
  const ports = portsIn(metaGraphs);
  return builder.finish({
    format: 'tensorflow',
    formatLabel: LABELS[form],
    mainGraph: first.main.id,
    ...(inputs && { inputs }),
    ...(outputs && { outputs }),
    properties: [...metaGraphProperties(protos[0]), ...assetProperties(protos[0], input.folder)],
    isCalledByName: true,
    typeRules: { portsOf: (graph) => ports.get(graph) },
    parameterRules,
    runRules: { ...runRulesOf(metaGraphs), findStates },
    // Any node can be asked for by name, and tracing leaves unused ones in most sound functions.
    hasEffect: () => true,
  });
}

function metaGraphsIn(message: object, form: Form): MetaGraphProto[] {
  if (form === 'SavedModel') return (message as SavedModelProto).metaGraphs ?? [];
  return [form === 'GraphDef' ? { graphDef: message } : message];
}

/** One number in a node can ask for any amount of results, but using one takes several bytes. */
function resultAllowance(fileSize: number): Context['allowResults'] {
  let left = fileSize + UNUSED_RESULTS;
  return ({ name }, count) => {
    left -= count;
    if (left >= 0) return;
    throw new InputError(
      `its node “${name}” has ${formatCount(count)} results, more than a file of its size can use`,
    );
  };
}

/** Opens the checkpoint, or says why the variables, if there are any, have no values. */
function openCheckpoint({ name, folder }: ModelInput, form: Form): Checkpoint | FileError {
  const prefix = form === 'SavedModel' ? 'variables/variables' : name.replace(/\.\w+$/, '');
  if (form !== 'SavedModel' && !folder.has(`${prefix}.index`)) {
    return new FileError('the graph is not frozen, so the file holds no variables', 'left-out');
  }
  return unlessRefused(
    () => new Checkpoint(folder, prefix),
    ({ message, kind }) => new FileError(message, kind),
  );
}

function tagsOf({ metaInfoDef }: MetaGraphProto): string {
  return metaInfoDef?.tags?.join(', ') ?? '';
}

/** A SavedModel's vocabularies and the like. */
function assetProperties({ assetFileDef }: MetaGraphProto, folder: Folder): PropertyGroup[] {
  const facts = (assetFileDef ?? []).map(({ filename }): Fact => {
    const name = `assets/${filename}`;
    const bytes = unlessRefused(() => folder.open(name));
    return bytes ? opaqueFact(name, bytes) : [name, 'missing'];
  });
  return binding(propertyGroup('Assets', facts));
}

function metaGraphProperties(metaGraph: MetaGraphProto): PropertyGroup[] {
  const { metaInfoDef, graphDef } = metaGraph;
  const signatures = signaturesOf(metaGraph);
  const typed = (side: string, declared: Declaration[]): [string, string][] =>
    declared.map(({ name, type }) => [`${side} ${name}`, formatType(type)]);
  return [
    ...binding(
      propertyGroup('Model', [
        [
          'Written by',
          metaInfoDef?.tensorflowVersion && `TensorFlow ${metaInfoDef.tensorflowVersion}`,
        ],
        ['Graph version', graphDef?.versions?.producer || undefined],
        ['Tags', tagsOf(metaGraph)],
        ['Signatures', signatures.map(([name]) => name).join(', ')],
        ['Functions', graphDef?.library?.function?.length || undefined],
      ]),
      (name) => name === 'Tags',
    ),
    ...signatures.flatMap(([name, { methodName, inputs, outputs }]) =>
      binding(
        propertyGroup(`Signature ${name}`, [
          ['Method', methodName],
          ...typed('Input', declarationsOf(inputs)),
          ...typed('Output', declarationsOf(outputs)),
        ]),
      ),
    ),
  ];
}
