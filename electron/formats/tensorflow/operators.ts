import signatures from '#resources/operators/tensorflow-signatures.json';
import families from '#resources/operators/tensorflow.json';
import type { Attribute, AttributeValue } from '../../model/attribute';
import { cached } from '../../model/memoize';
import type { Operator, Parameter } from '../../model/operator';
import { opaque } from '../../semantics/macs';
import type { MappedOperator, Mapping } from '../../semantics/node';
import { OperatorTable } from '../operator-table';
import type { AttributeReader } from './attributes';
import type { Library } from './library';
import { mappingOf } from './mapping';
import { DataType, type ArgumentProto, type DefinitionProto, type NodeProto } from './messages';
import { typeName } from './types';

/** An input or output. Attributes of each node say how many values it is, and of what types. */
interface Argument {
  readonly name: string;
  /** A type's code, or the attribute that holds a type or a list of them. */
  readonly type: number | string;
  /** The attribute that holds its length, if it is a list of one type. */
  readonly length?: string;
  readonly isList: boolean;
}

interface Signature {
  readonly inputs: readonly Argument[];
  readonly outputs: readonly Argument[];
  readonly defaults: readonly Attribute[];
  /** The codes of those defaults that are types. */
  readonly defaultTypes: ReadonlyMap<string, number>;
}

interface Definition {
  readonly operator: Operator;
  /** Undefined for an operator that neither the table nor the file defines. */
  readonly signature: Signature | undefined;
}

/** An argument is `name: T`, `name: DT_INT32`, `name: N*T`, or `name: *Tlist`. */
interface Spelled {
  inputs?: string[];
  outputs?: string[];
  defaults?: Record<string, AttributeValue | undefined>;
}

const TABLE = new OperatorTable(families, { origin: 'TensorFlow', mappingOf });
const SIGNATURES = new Map(Object.entries<Spelled>(signatures));

/** Stands for a function that several nodes run, so that it opens beside each of them. */
export const FUNCTION = TABLE.get('function');
/** The `Identity` that TensorFlow puts before each result of a function. */
export const RETURN: Operator = {
  ...TABLE.get('Identity'),
  trait: 'closing',
  summary: 'Marks a value as a result of its function.',
  inputs: [{ name: 'input' }],
};
/** The `NoOp` by which results wait for the reading of variables. */
export const GATE: Operator = { ...TABLE.get('NoOp'), trait: 'closing' };

/** The signature of an operator that only the file defines says too little of its work. */
const CUSTOM: Mapping = { meaningOf: () => undefined, formula: opaque };

/** The operators of one graph: the table's, those that the file defines, and its functions. */
export class Definitions {
  readonly get = cached((name: string) => this.define(name));
  private readonly inFile: ReadonlyMap<string, DefinitionProto>;

  constructor(
    listed: readonly DefinitionProto[],
    private readonly library: Library,
    private readonly attributes: AttributeReader,
  ) {
    this.inFile = new Map(listed.map((proto) => [proto.name ?? '', proto]));
  }

  private define(name: string): Definition {
    const ofFunction = this.library.functionNamed(name)?.definition?.signature;
    const proto = ofFunction ?? this.inFile.get(name);
    const spelled = SIGNATURES.get(name);
    const signature = proto ? this.read(proto) : spelled && parseSignature(spelled);
    const operator: MappedOperator = {
      ...TABLE.get(name),
      ...(TABLE.get(name).summary === undefined && { mapping: CUSTOM }),
      ...(ofFunction && { kind: 'control', mapping: mappingOf('PartitionedCall') }),
      inputs: signature?.inputs.map(toParameter) ?? [],
      outputs: signature?.outputs.map(toParameter) ?? [],
      defaults: signature?.defaults ?? [],
    };
    return { operator, signature };
  }

  private read({ inputArg, outputArg, attr }: DefinitionProto): Signature {
    const defaults = (attr ?? []).flatMap(({ name, defaultValue }) =>
      name && defaultValue ? [{ name, value: defaultValue }] : [],
    );
    return {
      inputs: inputArg?.map(readArgument) ?? [],
      outputs: outputArg?.map(readArgument) ?? [],
      defaults: defaults.map(({ name, value }) => this.attributes.read(name, value)),
      defaultTypes: new Map(defaults.map(({ name, value }) => [name, value.type ?? 0])),
    };
  }
}

function readArgument({ name, type, typeAttr, typeListAttr, numberAttr }: ArgumentProto): Argument {
  return {
    name: name ?? '',
    type: typeAttr || typeListAttr || (type ?? 0),
    length: numberAttr || undefined,
    isList: Boolean(numberAttr || typeListAttr),
  };
}

function parseSignature({ inputs = [], outputs = [], defaults = {} }: Spelled): Signature {
  const entries = Object.entries(defaults).map(([name, value = '']) => ({
    name,
    value,
    code: codeOf(value),
  }));
  return {
    inputs: inputs.map(parseArgument),
    outputs: outputs.map(parseArgument),
    defaults: entries.map(({ name, value, code }) => ({
      name,
      value: code ? typeName(code) : value,
    })),
    defaultTypes: new Map(entries.map(({ name, code }) => [name, code ?? 0])),
  };
}

function parseArgument(spelling: string): Argument {
  const [name, rest] = spelling.split(': ');
  const [type, length] = rest.split('*').reverse();
  return { name, type: codeOf(type) ?? type, length: length || undefined, isList: rest !== type };
}

function codeOf(name: AttributeValue): number | undefined {
  const isType = typeof name === 'string' && name.startsWith('DT_');
  return isType ? DataType[name as keyof typeof DataType] : undefined;
}

function toParameter({ name, isList }: Argument): Parameter {
  return { name, isVariadic: isList };
}

// Expands an operator's signature for one node, whose attributes give lengths and types.

export function lengthOf({ attr }: NodeProto, { type, length, isList }: Argument): number {
  if (!isList) return 1;
  if (length !== undefined) return Math.max(attr?.[length]?.i?.toNumber() ?? 0, 0);
  return attr?.[type]?.list?.type?.length ?? 0;
}

/** The code of each result's type, or 0. Empty for an operator that is not defined. */
export function resultTypes(node: NodeProto, { signature }: Definition): number[] {
  const codes: number[] = [];
  for (const argument of signature?.outputs ?? []) {
    const { type } = argument;
    const given = node.attr?.[type];
    const code =
      typeof type === 'number' ? type : (given?.type ?? signature?.defaultTypes.get(type));
    const length = lengthOf(node, argument);
    for (let i = 0; i < length; i++) codes.push(given?.list?.type?.[i] ?? code ?? 0);
  }
  return codes;
}

/** The position among all results at which a named output starts. */
export function startOfOutput(
  node: NodeProto,
  outputs: readonly Argument[],
  name: string,
): number | undefined {
  let start = 0;
  for (const output of outputs) {
    if (output.name === name) return start;
    start += lengthOf(node, output);
  }
  return undefined;
}

/** A name for each of `count` values, where a list that is not last leaves positions in doubt. */
function namesAroundLists(
  node: NodeProto,
  declared: readonly Argument[] | undefined,
  count: number,
): string[] | undefined {
  if (!declared?.some(({ isList }, i) => isList && i < declared.length - 1)) return undefined;
  const names = declared.flatMap((argument) => {
    const length = Math.min(lengthOf(node, argument), count);
    return argument.isList
      ? Array.from({ length }, (_, i) => `${argument.name}[${i}]`)
      : argument.name;
  });
  return Array.from({ length: count }, (_, i) => names[i] ?? String(i));
}

/** The operator as this node has it: with a parameter for each value, where lists need that. */
export function operatorFor(
  node: NodeProto,
  { operator, signature }: Definition,
  inputCount: number,
  outputCount: number,
): Operator {
  const inputs = namesAroundLists(node, signature?.inputs, inputCount);
  const outputs = namesAroundLists(node, signature?.outputs, outputCount);
  if (!inputs && !outputs) return operator;
  return {
    ...operator,
    inputs: inputs?.map((name) => ({ name })) ?? operator.inputs,
    outputs: outputs?.map((name) => ({ name })) ?? operator.outputs,
  };
}
