import { decodeMessage, type DecodedFile } from '../../io/protobuf/decode';
import { ModelBuilder } from '../../model/builder';
import type { Model } from '../../model/model';
import type { Violation } from '../../model/validation';
import type { ModelInput } from '../format';
import { TRAINING, parameterRules, runRules } from './cost-rules';
import { isOnnxSyntax, recognise, type OnnxMessage } from './format';
import { FunctionTable } from './functions';
import { GraphReader, sharedDescriptions, type GraphContext } from './graphs';
import { typeRules } from './mapping';
import { schema, type GraphProto, type ModelProto, type TensorProto } from './messages';
import { NodeReader } from './nodes';
import { Opsets, domainName } from './operators';
import { STANDARD_DOMAIN } from './opset';
import { entryGroup, graphProperties, modelProperties } from './properties';
import { SmallWeights } from './small-weights';
import { decodeSyntax } from './syntax/model';
import { TensorReader } from './tensors';
import { classesOf } from './torch-modules';
import { readType } from './types';
import { validate } from './validate/validate';

const NO_IR_VERSION: Violation = { kind: 'version', message: 'The model states no IR version' };

export function readOnnx(input: ModelInput): Model {
  const outermost = recognise(input.file) ?? 'model';
  const decoded = isOnnxSyntax(input.file)
    ? decodeSyntax(input.file, input.onProgress)
    : decodeAsModel(input, outermost);
  const { message: model, notes, warnings, source } = decoded;
  const builder = new ModelBuilder();
  for (const warning of warnings) builder.warn(warning);
  const tensors = new TensorReader(notes, input.folder);

  const irVersion = model.irVersion?.toNumber() ?? 0;
  const graphProto = model.graph ?? {};
  const main = builder.addGraph({
    name: graphProto.name || 'graph',
    properties: graphProperties(graphProto),
  });
  const functions = new FunctionTable(model.functions ?? [], builder, tensors);
  const opsets = new Opsets(model.opsetImport ?? [], irVersion >= 3);
  const nodesWith = (opsets: Opsets): NodeReader =>
    new NodeReader({ notes, tensors, functions, opsets }, builder.columns.names);
  const lacksVersion = outermost === 'model' && model.irVersion == null;
  const violations: Violation[] = lacksVersion ? [NO_IR_VERSION] : [];
  const context: GraphContext = {
    builder,
    notes,
    tensors,
    smallWeights: new SmallWeights(builder),
    descriptions: sharedDescriptions(),
    nodes: nodesWith(opsets),
    violations,
    listedWeightsAreDefaults: irVersion >= 4,
  };
  const mainReader = new GraphReader(context, main);
  mainReader.read(graphProto);
  for (const { definition, graph } of functions.all) {
    const imports = [...(model.opsetImport ?? []), ...(definition.opsetImport ?? [])];
    new GraphReader({ ...context, nodes: nodesWith(new Opsets(imports)) }, graph).readBody(
      definition,
    );
  }
  readTraining(model, context, mainReader);

  const imported = importedDomains(model);
  const opset = opsets.versionOf(STANDARD_DOMAIN);
  const variant = outermost === 'model' ? opset && `opset ${opset}` : `lone ${outermost}`;
  return builder.finish({
    format: 'onnx',
    formatLabel: variant ? `ONNX · ${variant}` : 'ONNX',
    mainGraph: main.id,
    outputs: (graphProto.output ?? []).map(({ name, type }) => ({
      name: name ?? '',
      type: readType(type),
    })),
    properties: modelProperties(model),
    validate: (read, typing) => validate(read, typing, { imported, violations }),
    classesOf,
    typeRules,
    parameterRules,
    runRules,
    source: outermost === 'model' ? { bytes: source, folder: input.folder } : undefined,
    definesNamesOnce: true,
  });
}

/** A lone graph or tensor is read as the model that holds only that. */
function decodeAsModel(input: ModelInput, outermost: OnnxMessage): DecodedFile<ModelProto> {
  const decode = <T>(type: string): DecodedFile<T> => decodeMessage<T>(input, schema, type);
  if (outermost === 'model') return decode<ModelProto>('onnx.ModelProto');
  if (outermost === 'graph') {
    const decoded = decode<GraphProto>('onnx.GraphProto');
    return { ...decoded, message: { graph: decoded.message } };
  }
  const decoded = decode<TensorProto>('onnx.TensorProto');
  return { ...decoded, message: { graph: { initializer: [decoded.message] } } };
}

function importedDomains(model: ModelProto): Set<string> {
  const imports = [model, ...(model.functions ?? [])].flatMap((each) => each.opsetImport ?? []);
  return new Set(imports.map(({ domain }) => domainName(domain)));
}

/** Training graphs extend the main graph, and so may read its values. */
function readTraining(model: ModelProto, context: GraphContext, main: GraphReader): void {
  for (const training of model.trainingInfo ?? []) {
    const parent = context.builder.addContainer({
      name: TRAINING,
      properties: [
        ...entryGroup('Initialization bindings', training.initializationBinding),
        ...entryGroup('Update bindings', training.updateBinding),
      ],
    });
    for (const name of ['initialization', 'algorithm'] as const) {
      const proto = training[name];
      if (!proto) continue;
      const graph = context.builder.addGraph({ name, parent, properties: graphProperties(proto) });
      new GraphReader(context, graph, main).read(proto);
    }
  }
}
