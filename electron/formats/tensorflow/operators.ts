import signatures from '#resources/operators/tensorflow-signatures.json';
import families from '#resources/operators/tensorflow.json';
import type { Attribute, AttributeValue } from '../../model/attribute';
import { cached } from '../../model/lazily';
import type { Operator, Parameter } from '../../model/operator';
import { OperatorTable } from '../operator-table';
import type { AttributeReader } from './attributes';
import type { Library } from './library';
import { DataType, type ArgumentProto, type DefinitionProto } from './messages';
import { typeName } from './types';

/** An input or output. Attributes of each node say how many values it is, and of what types. */
export interface Argument {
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

export interface Definition {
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

const TABLE = new OperatorTable(families, { origin: 'TensorFlow' });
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

export function isInTable({ name }: Operator): boolean {
  return TABLE.get(name).summary !== undefined;
}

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
    const operator: Operator = {
      ...TABLE.get(name),
      ...(ofFunction && { kind: 'control' }),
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
