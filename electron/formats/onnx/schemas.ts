// The operators' schemas. Opening a model needs none of them, so the table is parsed on first use.
import schemasText from '#resources/operators/onnx-schemas.json?raw';
import { cached, lazily, memoized } from '../../model/memoize';
import type { Operator } from '../../model/operator';
import { isOnnxOperator } from './opset';

/**
 * An operator from one version on. Parameters are types or type variables, between spaces. One that
 * ends in `?` is optional, in `...` variadic, and in `*` variadic with items of different types.
 */
interface SchemaRecord {
  since: number;
  inputs: string;
  outputs: string;
  minInputs?: number;
  minOutputs?: number;
  /** For each type variable, an index into `typeSets`. */
  types: Record<string, number>;
  /** The type of a required attribute ends in `!`. */
  attributes?: Record<string, string>;
  allowsOtherAttributes?: boolean;
}

interface SchemaTable {
  typeSets: string[];
  /** The schemas by `domain:name`, oldest version first. */
  operators: Partial<Record<string, SchemaRecord[]>>;
}

export interface ParameterSchema {
  /** The accepted types, such as `float32`, `sequence<int64>` or `map<string,float32>`. */
  readonly types: readonly string[];
  /** Arguments with the same variable must have the same type. */
  readonly typeVariable: string | undefined;
  readonly isRequired: boolean;
}

/** The inputs or the outputs of an operator. */
export interface ParameterList {
  readonly parameters: readonly ParameterSchema[];
  readonly min: number;
  /** Infinite if the last parameter is variadic. */
  readonly max: number;
}

export interface OperatorSchema {
  readonly inputs: ParameterList;
  readonly outputs: ParameterList;
  /** Types are ONNX's, in lower case: `int`, `floats`, `graph`. */
  readonly attributes: ReadonlyMap<string, { readonly type: string; readonly isRequired: boolean }>;
  readonly allowsOtherAttributes: boolean;
}

const table = lazily(() => JSON.parse(schemasText) as SchemaTable);
const parsed = cached(parseSchema);

/** The schema at the imported opset. Undefined for a function or a custom operator. */
export const schemaOf = memoized((operator: Operator): OperatorSchema | undefined => {
  if (!isOnnxOperator(operator)) return undefined;
  const { domain, name, opset } = operator;
  const record = table().operators[`${domain}:${name}`]?.findLast(({ since }) => since <= opset);
  return record && parsed(record);
});

export function parameterAt(list: ParameterList, position: number): ParameterSchema | undefined {
  const { parameters, max } = list;
  return position < max ? parameters[Math.min(position, parameters.length - 1)] : undefined;
}

function parseSchema(record: SchemaRecord): OperatorSchema {
  const attributes = Object.entries(record.attributes ?? {}).map(
    ([name, type]) =>
      [name, { type: type.replace('!', ''), isRequired: type.endsWith('!') }] as const,
  );
  return {
    inputs: parseParameters(record.inputs, record.minInputs, record.types),
    outputs: parseParameters(record.outputs, record.minOutputs, record.types),
    attributes: new Map(attributes),
    allowsOtherAttributes: record.allowsOtherAttributes ?? false,
  };
}

/** `variadicMin` is given exactly for the lists that end in a variadic parameter. */
function parseParameters(
  text: string,
  variadicMin: number | undefined,
  variables: SchemaRecord['types'],
): ParameterList {
  const parameters = (text.match(/\S+/g) ?? []).map((spelling): ParameterSchema => {
    const type = spelling.replace(/[?*.]+$/, '');
    const isVariable = Object.hasOwn(variables, type);
    return {
      types: isVariable ? table().typeSets[variables[type]].split(' ') : [type],
      typeVariable: isVariable && !spelling.endsWith('*') ? type : undefined,
      isRequired: type === spelling,
    };
  });
  return {
    parameters,
    min: variadicMin ?? parameters.findLastIndex(({ isRequired }) => isRequired) + 1,
    max: variadicMin === undefined ? parameters.length : Infinity,
  };
}
