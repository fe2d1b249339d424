import type { ElementRef } from '../contract/element';
import type { ByteSource } from '../io/byte-source';
import type { Folder } from '../io/folder';
import type { Columns } from './columns';
import type { Deployment } from './deployment';
import type { ForeignPaths } from './foreign-paths';
import { NONE, type ContainerId, type GraphId, type OperationId, type ValueId } from './ids';
import type { Job } from './job';
import type { Loading } from './loading';
import { parameterName } from './operator';
import type { LongList, PropertyGroup } from './properties';
import type { Operation, Value } from './rows';
import type { Tensor } from './tensor/tensor';
import type { Typing } from './typing';
import type { Validation } from './validation';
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
  /** The container's step in structure paths. */
  readonly name: string;
  /** The format's word for it, where its name does not say. */
  readonly tag?: string;
  /** The text after the tag in lists, where the name would repeat the tag. */
  readonly label?: string;
  /** The format's word for its operations, where the format has paths that name them so. */
  readonly operationTag?: string;
  /** The name that programs call the graph by, if the model offers it as an entry point. */
  entryName?: string;
  /** A few words on its role or origin. */
  readonly note?: string;
  readonly parent: ElementRef;
  /** The operation that runs it. Such a graph may read the values of the graphs around it. */
  readonly owner: OperationId;
  readonly inputs: ValueId[];
  readonly outputs: ValueId[];
  readonly weights: ValueId[];
  /** The operations in the file's order, which need not be a topological one. */
  readonly operations: OperationId[];
  readonly properties: readonly PropertyGroup[];
}

/** An input or output as the file declares it to callers, which may say less than its value does. */
export interface Declaration {
  readonly name: string;
  readonly type: ValueType | undefined;
  /** Where the file bounds or lists its shapes: those, and the one that it is made for, as text. */
  readonly flexibleShapes?: { readonly allowed: string; readonly default?: string };
}

export interface Warning {
  readonly message: string;
  readonly element?: ElementRef;
  /** The file is invalid, but nothing of it is missing from the model. */
  readonly isFullyRead?: boolean;
}

/** A module that a file without a graph describes. */
export interface Module {
  /** Without its package. */
  readonly className: string;
  readonly properties: readonly PropertyGroup[];
}

export interface Model extends Capabilities {
  /** The format's key in JSON output. Only formats/ and export/ branch on it. */
  readonly format: string;
  /** Which set of operators it uses, where the format has several. */
  readonly dialect?: string;
  /** The model in binary form and the files beside it, from which parts are copied unchanged. */
  readonly source?: {
    readonly bytes: ByteSource;
    readonly folder: Folder;
    /** Set if the folder is a package. */
    readonly pathInPackage?: string;
  };
  /** The format and its version, for people. */
  readonly formatLabel: string;
  readonly properties: readonly PropertyGroup[];
  readonly lists?: readonly LongList[];
  readonly containers: readonly Container[];
  readonly graphs: readonly Graph[];
  /** The model has no graph, only weights, whose names spell the modules that they belong to. */
  readonly isWeightsOnly?: boolean;
  /** Those weights are in the order in which their author declared the modules. */
  readonly isInModuleOrder?: boolean;
  /** In a comparison, the first operation that only the earlier model has. The rest of those follow it. */
  readonly firstRemoved?: OperationId;
  readonly columns: Columns;
  readonly operations: readonly Operation[];
  readonly values: readonly Value[];
  /** The entry point that is shown first. */
  readonly mainGraph: GraphId;
  readonly inputs: readonly Declaration[];
  readonly outputs: readonly Declaration[];
  readonly warnings: readonly Warning[];
}

/** The only element of a tensor, if it is the same in every run. */
export type NumberOf = (value: ValueId) => number | undefined;

/** The knowledge that only a format has about its models. Each offers what it can. */
export interface Capabilities {
  readonly foreignPaths?: ForeignPaths;
  /** How its runtime's errors refer to operations that have no name in the file. */
  readonly runtimeNames?: ReadonlyMap<OperationId, readonly string[]>;
  /** Holds the model to its format's rules, such as the schemas of its operators. */
  readonly validate?: (model: Model, typing: Typing) => Job<Validation>;
  /** For a model that Apple's systems run. */
  readonly deployment?: Deployment<Model>;
  /** A weight in its framework's shape and order, where the file stores it in a chip's tiles. */
  readonly untile?: (model: Model, value: Value) => Tensor | undefined;
  /** The class of each module in an operation's `scope`, where the exporter has recorded them. */
  readonly classesOf?: (operation: Operation) => readonly string[] | undefined;
  /** The modules that the names of its weights spell, by their dotted paths. */
  readonly modules?: ReadonlyMap<string, Module>;
  /** Finds what its framework would run on loading it, where that can be anything. */
  readonly examineLoading?: () => Job<Loading>;
  readonly typeRules?: TypeRules;
  readonly parameterRules?: ParameterRules;
  readonly runRules?: RunRules;
  /** Some of its tensors are not even listed, as those of a missing shard. */
  readonly lacksTensors?: boolean;
  /** Callers pass inputs and take outputs only by name, so their order means nothing. */
  readonly isCalledByName?: boolean;
  /** A name may be defined only once in a graph. Other formats write to their variables again. */
  readonly definesNamesOnce?: boolean;
  /** Its exporter leaves in assertions and unused arithmetic on sizes, and lists operations in order. */
  readonly keepsDeadCode?: boolean;
  /** Whether an operation matters although nothing reads its results, as one that writes state. */
  readonly hasEffect?: (operation: Operation) => boolean;
}

export interface Ports {
  readonly inputs: readonly ValueId[];
  readonly outputs: readonly ValueId[];
}

export interface TypeRules {
  /** The model has run at its own sizes, so only those that the user gives can be in conflict. */
  readonly hasRun?: boolean;
  /** The shape that the graph gets for one that the user gives, where the runtime adds axes. */
  readonly completeShape?: (
    model: Model,
    input: Value,
    given: readonly number[],
  ) => readonly number[];
  /**
   * A value for each argument that a graph is passed and for each result that it gives back, where
   * its inputs and outputs leave out the stored ones.
   */
  readonly portsOf?: (graph: GraphId) => Ports | undefined;
  /** Whether the format's runtime finds an operation's conflict on loading, even in a branch. */
  readonly failsOnLoading?: (model: Model, operation: Operation, hasUserSizes: boolean) => boolean;
}

export interface ParameterRules {
  /** Whether an input only configures its operation, as a shape, a scale or a zero point does. */
  readonly isConstantOperand?: (model: Model, operation: Operation, position: number) => boolean;
  /** Whether an input is a weight of a part that is fused into its operation, and so has no role. */
  readonly isFusedOperand?: (model: Model, operation: Operation, position: number) => boolean;
  /**
   * The parameters in a stored value, where they are not its elements: more if it is packed, fewer
   * if it is padded, 0 if it is no parameter. NaN if it is packed in a way that cannot be told.
   */
  readonly countIn?: (model: Model, value: Value) => number | undefined;
  /** The parameters of layers that the file describes but holds no weights for; NaN if unknown. */
  readonly countUnstored?: (model: Model) => ReadonlyMap<OperationId, number>;
  /** The format's weights are variables, so that even a single number is one. */
  readonly hasVariables?: boolean;
}

/** Operations of one graph that run together. */
export type Region = readonly OperationId[];

/** Control flow that is written among a graph's operations, and not as their subgraphs. */
export interface Regions {
  /** The sets of alternatives, of each of which one runs. */
  readonly choices: readonly (readonly Region[])[];
  /** `iterations` is undefined where it cannot be told. */
  readonly loops: readonly { readonly body: Region; readonly iterations: number | undefined }[];
}

export const NO_REGIONS: Regions = { choices: [], loops: [] };

export interface RunRules {
  /** The operations that a run of a graph asks for, if not those that give outputs or have effects. */
  readonly rootsOf?: (model: Model, graph: Graph) => readonly OperationId[] | undefined;
  /** The operations that only initialize, train or save the model. */
  readonly findTraining?: (model: Model) => readonly OperationId[];
  /** How often an operation runs its inner graphs: 1 unless it is a loop, undefined if unknown. */
  readonly tripCount?: (
    model: Model,
    operation: Operation,
    numberOf: NumberOf,
  ) => number | undefined;
  readonly findRegions?: (model: Model, graph: Graph, numberOf: NumberOf) => Regions;
  /** A value for each variable or buffer that these operations keep between runs, but for inputs. */
  readonly findStates?: (model: Model, running: readonly Operation[]) => readonly ValueId[];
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
