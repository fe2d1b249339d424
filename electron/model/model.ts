import type { ElementRef } from '../contract/element';
import type { ByteSource } from '../io/byte-source';
import type { Folder } from '../io/folder';
import type { Capabilities } from './capabilities';
import type { Columns } from './columns';
import { NONE, type ContainerId, type GraphId, type OperationId, type ValueId } from './ids';
import { parameterName } from './operator';
import type { LongList, PropertyGroup } from './properties';
import type { Operation, Value } from './rows';
import type { ValueType } from './value-type';

export type { ValueOrigin } from './columns';
export * from './ids';
export type { LongList, Property, PropertyGroup } from './properties';
export type { Operation, Value };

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
  /** The format's key in JSON output. Only formats/ and export/ branch on it. */
  readonly format: string;
  /** Which set of operators it uses, where the format has several. */
  readonly dialect?: string;
  /** The model in binary form and the files beside it, from which parts are copied unchanged. */
  readonly source?: { readonly bytes: ByteSource; readonly folder: Folder };
  /** The format and its version, for people. */
  readonly formatLabel: string;
  readonly properties: readonly PropertyGroup[];
  readonly lists?: readonly LongList[];
  readonly containers: readonly Container[];
  readonly graphs: readonly Graph[];
  /** It has no graph, only weights, whose names spell the modules that they belong to. */
  readonly isWeightsOnly?: boolean;
  readonly columns: Columns;
  readonly operations: readonly Operation[];
  readonly values: readonly Value[];
  /** The entry point that is shown first. */
  readonly mainGraph: GraphId;
  readonly inputs: readonly Declaration[];
  readonly outputs: readonly Declaration[];
  readonly warnings: readonly Warning[];
}

/** An operation's name, or its operator's if it has none. */
export function operationLabel(operation: Operation): string {
  return operation.name || operation.operator.name;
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
