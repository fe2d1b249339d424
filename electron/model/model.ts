import type { ElementRef } from '../contract/element';
import type { Attribute, AttributeValue } from './attribute';
import type { Capabilities } from './capabilities';
import { parameterName, type Operator } from './operator';
import type { Tensor } from './tensor/tensor';
import type { ValueType } from './value-type';

// Identity is an index into the model's arrays. Names are empty or repeated in real files.
export type ContainerId = number;
export type GraphId = number;
export type OperationId = number;
export type ValueId = number;

/** In a list of arguments: an optional one that is left out. Elsewhere: no such element. */
export const NONE = -1;

/** A fact that the inspector shows. */
export interface Property {
  readonly name: string;
  readonly value: string;
  /** Where `value` only counts the items: the list's place in the model's `lists`, and its start. */
  readonly list?: { readonly id: number; readonly start: string };
  /** It bears on what the model computes or how it is called, so a comparison counts it. */
  readonly isBinding?: boolean;
  /** All the data that `value` only describes. Throws an `InputError` if it cannot be read. */
  readonly readData?: () => Tensor;
}

/** A list too long to keep or to show whole, such as a vocabulary. */
export interface LongList {
  readonly length: number;
  /** Throws an `InputError` if the file can no longer be read. */
  read(): readonly AttributeValue[];
}

export interface PropertyGroup {
  readonly title: string;
  readonly properties: readonly Property[];
}

/** A level of the structure that only holds graphs or other containers. */
export interface Container {
  readonly id: ContainerId;
  readonly name: string;
  /** The format's word for it, where its name does not say. */
  readonly tag?: string;
  readonly parent: ElementRef;
  readonly properties: readonly PropertyGroup[];
}

export interface Graph {
  readonly id: GraphId;
  /** Its step in structure paths. */
  readonly name: string;
  /** The format's word for it, where its name does not say. */
  readonly tag?: string;
  /** What follows the tag in lists, where the name would repeat the tag. */
  readonly label?: string;
  /** The format's word for its operations, where the format has paths that name them so. */
  readonly operationTag?: string;
  /** What programs call it by, if it is one of the functions or methods that the model offers. */
  entryName?: string;
  /** A few words on its role or origin. */
  readonly note?: string;
  readonly parent: ElementRef;
  /** The operation that runs it. Such a graph may read the values of the graphs around it. */
  readonly owner: OperationId;
  readonly inputs: ValueId[];
  readonly outputs: ValueId[];
  readonly weights: ValueId[];
  /** In the file's order, which need not be one in which they could run. */
  readonly operations: OperationId[];
  readonly properties: readonly PropertyGroup[];
}

export interface Operation {
  readonly id: OperationId;
  readonly graph: GraphId;
  readonly name: string;
  /** The modules that it was written in, outermost first, if the file states them outright. */
  readonly scope: readonly string[] | undefined;
  readonly operator: Operator;
  readonly inputs: readonly ValueId[];
  readonly outputs: readonly ValueId[];
  /** For formats whose arguments go by name: one for each input. */
  readonly inputNames: readonly string[] | undefined;
  /** The inputs from this position on are small constants that only configure it, like strides. */
  readonly firstSetting: number;
  /** The operations that must run first although it reads nothing from them, each once. */
  controlInputs: readonly OperationId[];
  /** The operations that have it among their control inputs. */
  waiters: readonly OperationId[];
  readonly attributes: readonly Attribute[];
  /** A word in ASCII for its box, for an attribute not to be missed, such as a fused activation. */
  readonly badge: string | undefined;
  /** Branches and bodies that it owns. */
  subgraphs: readonly GraphId[];
  /** The function that it calls, which others may call too. */
  readonly callee: GraphId;
  /** Reads where in its author's program it was made. Such traces can be most of a file. */
  readonly readDefinedAt: (() => string | undefined) | undefined;
  properties: readonly PropertyGroup[];
}

/** `undefined` marks a name that is read but that nothing in the file defines. */
export type ValueOrigin = 'input' | 'weight' | 'result' | 'undefined';

export interface Value {
  readonly id: ValueId;
  /** The graph that defines it. */
  readonly graph: GraphId;
  readonly name: string;
  readonly origin: ValueOrigin;
  /** As the file states it. */
  type: ValueType | undefined;
  /** Set once types have been inferred, where that or the user's sizes say something else. */
  inferredType: ValueType | undefined;
  /** Its data, if it is a weight or the result of a constant. */
  tensor: Tensor | undefined;
  producer: OperationId;
  /** Each operation that reads it, once, including those in subgraphs. */
  readonly users: OperationId[];
  /** A weight that is only a default: callers may pass their own. */
  isOverridable: boolean;
  properties: readonly PropertyGroup[];
}

/** An input or output as the file declares it to callers, which may say less than its value does. */
export interface Declaration {
  readonly name: string;
  readonly type: ValueType | undefined;
}

export interface Warning {
  readonly message: string;
  readonly element?: ElementRef;
  /** The file is at fault, but nothing of it is missing from the model. */
  readonly isFullyRead?: boolean;
}

export interface Model extends Capabilities {
  /** The format's key in JSON output. Nothing outside formats/ branches on it. */
  readonly format: string;
  /** The format and its version, for people. */
  readonly formatLabel: string;
  readonly properties: readonly PropertyGroup[];
  readonly lists?: readonly LongList[];
  readonly containers: readonly Container[];
  readonly graphs: readonly Graph[];
  readonly operations: readonly Operation[];
  readonly values: readonly Value[];
  /** The entry point that is shown first. */
  readonly mainGraph: GraphId;
  readonly inputs: readonly Declaration[];
  readonly outputs: readonly Declaration[];
  readonly warnings: readonly Warning[];
}

export function bestTypeOf({ type, inferredType }: Value): ValueType | undefined {
  return inferredType ?? type;
}

export function inputName(operation: Operation, position: number): string {
  return operation.inputNames?.[position] ?? parameterName(operation.operator.inputs, position);
}

/** The graphs that show when an operation is opened. */
export function innerGraphs(operation: Operation): readonly GraphId[] {
  return operation.callee === NONE
    ? operation.subgraphs
    : [operation.callee, ...operation.subgraphs];
}
