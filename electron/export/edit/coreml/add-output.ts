import { NO_ASSUMPTIONS } from '../../../contract/assumptions';
import type { OutputEdit } from '../../../contract/edits-api';
import type { Job } from '../../../contract/job';
import { ArrayDataType, DataType } from '../../../formats/coreml/messages';
import type { FeatureProto, OperationProto, ValueProto } from '../../../formats/coreml/messages';
import { InputError } from '../../../io/input-error';
import type { RawMessage } from '../../../io/protobuf/raw-message';
import { ELEMENT_TYPES } from '../../../model/element-type';
import { functionsOf } from '../../../model/entry-points';
import { NONE, type Graph, type Model, type Value } from '../../../model/model';
import { formatType, sizesIn, type TensorType } from '../../../model/value-type';
import { inferTypes } from '../../../semantics/shapes/infer';
import { delimited, type Draft } from '../../protobuf/encode';
import { inside, type Rule } from '../../protobuf/rewrite';
import { nameTaken, type Edited, type SourcedModel } from '../editor';
import { describing, descriptionsOf, featureNames, inFunctions, inPipeline, kindOf } from './parts';
import { pipelineIn, rawModel, readAs, rewritten, typeOf } from './parts';

const MAX_RANK = 5;
/** Before this specification version, an interface has no float16. */
const FIRST_WITH_FLOAT16 = 7;
const ARRAY_TYPES = {
  float32: ArrayDataType.FLOAT32,
  float16: ArrayDataType.FLOAT16,
  int32: ArrayDataType.INT32,
};

export function* addOutput(model: SourcedModel, edit: OutputEdit): Job<Edited> {
  const raw = rawModel(model.source.bytes);
  const { name } = edit;
  const lacking = descriptionsOf(raw, edit.function).filter(
    (each) => !featureNames(each, 'output').includes(name),
  );
  const kind = kindOf(raw);
  if (lacking.length === 0) throw new InputError(`“${name}” is an output already`);
  if (kind === 'pipeline') return yield* addToPipeline(model, raw, edit);

  const graphs = kind === 'program' ? functionsOf(model) : new Map([['main', model.mainGraph]]);
  const values = lacking.flatMap((each) => {
    const value = resultNamed(model, model.graphs[graphs.get(each.function) ?? NONE], name);
    return value ? [[each.function, value] as const] : [];
  });
  if (values.length === 0 || kind === 'other') throw notAResult(model, name);
  if (kind === 'program') return addToProgram(model, raw, new Map(values));

  // A network's blobs are all floats, and Core ML returns the shape that it computes.
  const shape = sizesIn((yield* inferTypes(model, NO_ASSUMPTIONS)).typeOf(values[0][1].id));
  const isExact = raw.message(typeOf(raw))?.all('arrayInputShapeMapping').length;
  const output = [arrayFeature(name, ArrayDataType.FLOAT32, isExact ? shape : undefined)];
  return { model: rewritten(model, { description: inside({}, { output }) }), notes: [] };
}

/** The last writing of a name in a graph itself. */
function resultNamed(model: Model, graph: Graph | undefined, name: string): Value | undefined {
  return model.values.findLast(
    (value) =>
      value.graph === graph?.id && value.producer !== NONE && !value.tensor && value.name === name,
  );
}

function notAResult(model: Model, name: string): InputError {
  const value = model.values.find((each) => each.name === name);
  if (!value) return new InputError(`the model has no value “${name}”`);
  if (model.graphs[value.graph].outputs.includes(value.id) && value.graph === model.mainGraph) {
    return new InputError(`“${name}” is an output already`);
  }
  return new InputError(
    value.producer === NONE || value.tensor
      ? `“${name}” is an input or a constant, and an output must be computed`
      : `“${name}” lies inside a branch or a loop, and an output must be computed outside those`,
  );
}

function arrayFeature(
  name: string,
  dataType: number,
  shape?: readonly number[],
): Draft<FeatureProto> {
  // A scalar is described as an array of one element.
  return { name, type: { multiArrayType: { shape: shape?.length === 0 ? [1] : shape, dataType } } };
}

function addToProgram(model: SourcedModel, raw: RawMessage, values: Map<string, Value>): Edited {
  const { specificationVersion } = raw.decode(({ name }) => name === 'specificationVersion');
  const hasFloat16 = Number(specificationVersion) >= FIRST_WITH_FLOAT16;
  const [features, bodies] = [new Map<string, Rule>(), new Map<string, Rule>()];
  const notes = new Set<string>();
  for (const [functionName, value] of values) {
    const type = exposedType(value);
    const elementType = interfaceType(type, hasFloat16);
    const isCast = elementType !== type.elementType;
    const name = isCast
      ? `${value.name}_${elementType === 'int32' ? 'int32' : 'fp32'}`
      : value.name;
    if (isCast && model.values.some((each) => each.graph === value.graph && each.name === name)) {
      throw nameTaken(name, 'a function');
    }
    if (isCast)
      notes.add(
        `It is cast to ${elementType} as “${name}”, since this model cannot return ${type.elementType}.`,
      );

    const operations = isCast ? [cast(value.name, name, { ...type, elementType })] : [];
    const block = inside({}, { outputs: [name], operations });
    const output = [arrayFeature(name, ARRAY_TYPES[elementType], sizesIn(type))];
    bodies.set(functionName, inside({ blockSpecializations: inside({ value: block }) }));
    features.set(functionName, inside({}, { output }));
  }
  const rules = {
    description: describing((name) => features.get(name)),
    mlProgram: inFunctions((name) => bodies.get(name)),
  };
  return { model: rewritten(model, rules), notes: [...notes] };
}

function exposedType({ name, type }: Value): TensorType {
  const isArray = type?.kind === 'tensor' && type.elementType && type.elementType !== 'string';
  if (isArray && type.shape && type.shape.length <= MAX_RANK) return type;
  throw new InputError(
    `“${name}” is ${formatType(type)}, and an output must be an array of numbers with at most ${MAX_RANK} axes`,
  );
}

function interfaceType({ elementType }: TensorType, hasFloat16: boolean): keyof typeof ARRAY_TYPES {
  if (elementType === 'float16' && hasFloat16) return elementType;
  return elementType && ELEMENT_TYPES[elementType].family === 'float' ? 'float32' : 'int32';
}

function cast(
  from: string,
  name: string,
  { elementType, shape = [] }: TensorType,
): Draft<OperationProto> {
  const text = (value: string): Draft<ValueProto> => ({
    type: { tensorType: { dataType: DataType.STRING } },
    immediateValue: { tensor: { strings: { values: [value] } } },
  });
  const isInteger = elementType === 'int32';
  const tensorType = {
    dataType: isInteger ? DataType.INT32 : DataType.FLOAT32,
    rank: shape.length,
    dimensions: shape.map((size) =>
      typeof size === 'number' ? { constant: { size } } : { unknown: {} },
    ),
  };
  return {
    type: 'cast',
    inputs: [
      { key: 'x', value: { arguments: [{ name: from }] } },
      { key: 'dtype', value: { arguments: [{ value: text(isInteger ? 'int32' : 'fp32') }] } },
    ],
    outputs: [{ name, type: { tensorType } }],
    attributes: [{ key: 'name', value: text(name) }],
  };
}

/** A value inside a stage first becomes an output of that stage. */
function* addToPipeline(model: SourcedModel, raw: RawMessage, edit: OutputEdit): Job<Edited> {
  const stages = pipelineIn(raw)?.all('models') ?? [];
  const outputsOf = (stage: RawMessage | undefined): RawMessage[] =>
    stage?.message('description')?.messages('output') ?? [];
  const declared = stages
    .flatMap(({ message }) => outputsOf(message))
    .findLast((feature) => feature.text('name') === edit.name);
  const adding = (feature: RawMessage): Rule =>
    inside({}, { output: [{ verbatim: feature.ranges.map((range) => feature.copy(range)) }] });
  if (declared) return { model: rewritten(model, { description: adding(declared) }), notes: [] };

  const holders = stages
    .map(({ content }, index) => ({ stage: readAs(model, content), index }))
    .filter(({ stage }) =>
      stage.values.some((each) => each.name === edit.name && each.producer !== NONE),
    );
  if (holders.length === 0) throw notAResult(model, edit.name);
  if (holders.length > 1) {
    throw new InputError(`${holders.length} stages of the pipeline have a value “${edit.name}”`);
  }
  const [{ stage, index }] = holders;
  const { model: edited, notes } = yield* addOutput(stage, { ...edit, function: undefined });
  const [feature] = outputsOf(rawModel(edited.source.bytes)).slice(-1);
  const name = feature.text('name');
  if (model.values.some((each) => each.graph === model.mainGraph && each.name === name)) {
    throw nameTaken(name, 'a pipeline’s features');
  }
  const models: Rule = ({ wire }, i) =>
    i === index ? delimited(wire.number, [edited.source.bytes]) : undefined;
  return {
    model: rewritten(model, { description: adding(feature), ...inPipeline({ models }) }),
    notes,
  };
}
