// An operation and a value are each a view of one row of the model's columns, and hold no data.
import type { Attribute } from './attribute';
import type { Columns, TensorLayout, ValueOrigin } from './columns';
import { NONE, type GraphId, type OperationId, type ValueId } from './ids';
import type { Operator } from './operator';
import type { PropertyGroup } from './properties';
import type { Tensor } from './tensor/tensor';
import type { ValueType } from './value-type';

const NOTHING: readonly never[] = Object.freeze([]);

export class Operation {
  constructor(
    protected readonly columns: Columns,
    readonly id: OperationId,
  ) {}

  get graph(): GraphId {
    return this.columns.operationGraph[this.id];
  }

  get name(): string {
    return this.columns.names.textOf(this.columns.operationName[this.id]);
  }

  /** A second name in the file, which its runtime's errors quote. */
  get alias(): string | undefined {
    return this.columns.alias.get(this.id);
  }

  /** The modules that it was written in, outermost first, if the file states them outright. */
  get scope(): readonly string[] | undefined {
    return this.columns.scope.get(this.id);
  }

  get operator(): Operator {
    return this.columns.operatorOf(this.id);
  }

  get inputs(): readonly ValueId[] {
    return this.columns.inputs.of(this.id);
  }

  get outputs(): readonly ValueId[] {
    return this.columns.outputs.of(this.id);
  }

  /** One name for each input, in formats whose arguments go by name. */
  get inputNames(): readonly string[] | undefined {
    return this.columns.inputNames.get(this.id);
  }

  /** The inputs from this position on are small constants that only configure it, like strides. */
  get firstConstantOperand(): number {
    return this.columns.firstConstantOperand.get(this.id) ?? this.columns.inputs.lengthOf(this.id);
  }

  /** The operations that must run first although it reads nothing from them, each once. */
  get controlInputs(): readonly OperationId[] {
    return this.columns.controlInputs.get(this.id) ?? NOTHING;
  }

  /** The operations that have it among their control inputs. */
  get controlUsers(): readonly OperationId[] {
    return this.columns.controlUsers.get(this.id) ?? NOTHING;
  }

  get attributes(): readonly Attribute[] {
    return this.columns.attributes.get(this.id) ?? NOTHING;
  }

  /** A word in ASCII for its box, for an attribute not to be missed, such as a fused activation. */
  get badge(): string | undefined {
    return this.columns.badge.get(this.id);
  }

  /** Branches and bodies that it owns. */
  get subgraphs(): readonly GraphId[] {
    return this.columns.subgraphs.get(this.id) ?? NOTHING;
  }

  /** The function that it calls, which others may call too. */
  get callee(): GraphId {
    return this.columns.callee.get(this.id) ?? NONE;
  }

  /** Reads where in its author's program it was made. Such traces can be most of a file. */
  get readDefinedAt(): (() => string | undefined) | undefined {
    return this.columns.readDefinedAt.get(this.id);
  }

  get properties(): readonly PropertyGroup[] {
    return this.columns.operationProperties.get(this.id) ?? NOTHING;
  }
}

export class Value {
  constructor(
    protected readonly columns: Columns,
    readonly id: ValueId,
  ) {}

  /** The graph that defines it. */
  get graph(): GraphId {
    return this.columns.valueGraph[this.id];
  }

  get name(): string {
    return this.columns.names.textOf(this.columns.valueName[this.id]);
  }

  get origin(): ValueOrigin {
    return this.columns.originOf(this.id);
  }

  /** The type that the file states. */
  get type(): ValueType | undefined {
    return this.columns.typeOf(this.id);
  }

  /** Set once types have been inferred, where that or the user's sizes say something else. */
  get tensor(): Tensor | undefined {
    return this.columns.tensorOf(this.id);
  }

  /** The element type and shape of that data, which are quicker to get than `tensor`. */
  get layout(): TensorLayout | undefined {
    return this.columns.tensor.get(this.id);
  }

  get producer(): OperationId {
    return this.columns.producer[this.id];
  }

  /** Each operation that reads it, once, including those in subgraphs. */
  get users(): readonly OperationId[] {
    return this.columns.users.of(this.id);
  }

  /** A weight that is only a default: callers may pass their own. */
  get isOverridable(): boolean {
    return this.columns.isOverridable.get(this.id) ?? false;
  }

  get properties(): readonly PropertyGroup[] {
    return this.columns.valueProperties.get(this.id) ?? NOTHING;
  }
}

/** An operation as its reader has it, until the model is finished. */
export class MutableOperation extends Operation {
  override get properties(): readonly PropertyGroup[] {
    return super.properties;
  }

  override set properties(properties: readonly PropertyGroup[]) {
    this.columns.operationProperties.set(this.id, unlessEmpty(properties));
  }
}

/** A value as its reader has it, until the model is finished. */
export class MutableValue extends Value {
  override get type(): ValueType | undefined {
    return super.type;
  }

  override set type(type: ValueType | undefined) {
    this.columns.type.set(this.id, type);
  }

  override get tensor(): Tensor | undefined {
    return super.tensor;
  }

  /** Unlike the builder's `setTensor`, this keeps the type and warns of nothing. */
  override set tensor(tensor: Tensor | undefined) {
    this.columns.tensor.set(this.id, tensor);
  }

  override get properties(): readonly PropertyGroup[] {
    return super.properties;
  }

  override set properties(properties: readonly PropertyGroup[]) {
    this.columns.valueProperties.set(this.id, unlessEmpty(properties));
  }
}

function unlessEmpty(groups: readonly PropertyGroup[]): readonly PropertyGroup[] | undefined {
  return groups.length > 0 ? groups : undefined;
}
