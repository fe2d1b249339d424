// Adds calls of PyTorch's operators to a model, for exported programs and for TorchScript alike.
import type { OperatorKind } from '../../contract/operator-kind';
import type { Attribute, AttributeValue } from '../../model/attribute';
import type { ModelBuilder, OperationKind } from '../../model/builder';
import { NONE, type Capabilities, type Graph, type Model } from '../../model/model';
import type { Operation, OperationId, ValueId } from '../../model/model';
import { Value, type MutableOperation } from '../../model/rows';
import type { Tensor } from '../../model/tensor/tensor';
import { tripCount } from '../control/trip-count';
import { SCRIPT_DTYPES } from './element-types';
import { NONE_LITERAL } from './mapping';
import { Operators, hasEffect, isInPlace, isView, type Target } from './operators';
import type { Passed } from './signatures';
import type { Weights } from './weights';

export type Operand = Value | null | boolean | number | bigint | string | readonly Operand[];

export interface Argument {
  /** Undefined if it is passed by position. */
  readonly name?: string;
  readonly operand: Operand;
}

/** The modules that a call is written in, outermost first and without the root. */
export interface Scope {
  readonly names: readonly string[];
  readonly classes: readonly string[];
}

export interface CallDraft extends Pick<OperationKind, 'properties' | 'readDefinedAt'> {
  readonly name: string;
  readonly target: Target;
  readonly arguments: readonly Argument[];
  readonly outputs: readonly Value[];
  readonly scope: Scope;
}

/** Stands in a list for an item that is computed. */
const COMPUTED = '?';

/** The names of TorchScript's numbers, by the type of their parameter. */
const ENUMERATIONS: Partial<Record<string, ReadonlyMap<unknown, string>>> = {
  dtype: SCRIPT_DTYPES,
  layout: new Map(['strided', 'sparse_coo', 'sparse_csr'].entries()),
  format: new Map(
    ['contiguous_format', 'preserve_format', 'channels_last', 'channels_last_3d'].entries(),
  ),
};

/** A value that may share memory with others: the first of those, and the last write that it follows from. */
interface Alias {
  readonly base: ValueId;
  readonly write: OperationId;
}

export class GraphWriter {
  private readonly operators = new Operators();
  private readonly classes = new Map<OperationId, readonly string[]>();
  private readonly aliases = new Map<ValueId, Alias>();
  private readonly lastWrites = new Map<ValueId, OperationId>();
  /** The weights that PyTorch does not count as parameters: buffers and constants. */
  private readonly buffers = new Set<ValueId>();
  private hasParameters = false;
  /** The buffers that a run updates. */
  readonly states = new Set<ValueId>();

  constructor(readonly builder: ModelBuilder) {}

  addWeight(
    graph: Graph,
    tensor: Tensor,
    isParameter: boolean,
  ): ReturnType<ModelBuilder['addWeight']> {
    const value = this.builder.addWeight(graph, tensor);
    if (isParameter) this.hasParameters = true;
    else this.buffers.add(value.id);
    return value;
  }

  addCall(
    graph: Graph,
    { target, arguments: given, outputs, scope, ...rest }: CallDraft,
  ): MutableOperation {
    const passed = given.map(({ name, operand }) => ({ name, kind: kindOf(operand) }));
    const { operator, parameters } = this.operators.resolve(target, passed);
    const inputs: [name: string, id: ValueId][] = [];
    const attributes: Attribute[] = [];
    given.forEach(({ name: keyword, operand }, position) => {
      const parameter = parameters?.[position];
      const name = parameter?.name ?? keyword ?? `arg${position}`;
      // An exported program leaves out a `None` that tracing writes.
      if (operand === null && parameter && !operator.defaults.some((each) => each.name === name))
        return;
      if (operand instanceof Value) inputs.push([name, operand.id]);
      else if (!isList(operand)) {
        attributes.push({
          name,
          value: ENUMERATIONS[parameter?.type ?? '']?.get(operand) ?? literalOf(operand),
        });
      } else {
        const hasLiterals = operand.some((item) => item !== null && !(item instanceof Value));
        const hasInputs = operand.some((item) => item instanceof Value);
        if (hasLiterals || !hasInputs)
          attributes.push({ name, value: literalOf(operand), hasInputs });
        operand.forEach((item, i) => {
          if (item instanceof Value) inputs.push([`${name}[${i}]`, item.id]);
          else if (hasInputs && !hasLiterals) inputs.push([`${name}[${i}]`, NONE]);
        });
      }
    });

    const givesList = outputs.at(0)?.type?.kind === 'sequence';
    const operation = this.builder.addOperation(graph, {
      ...rest,
      operator: givesList ? this.operators.opaque(target) : operator,
      scope: scope.names,
      inputs: inputs.map(([, id]) => id),
      inputNames: inputs.map(([name]) => name),
      outputs: outputs.map(({ id }) => id),
      attributes,
    });
    this.classes.set(operation.id, scope.classes);
    this.followWrites(operation);
    return operation;
  }

  /** After a write to a view, the code goes on to read its base. A control edge says that it waits. */
  private followWrites(operation: Operation): void {
    const { inputs, outputs, operator, id, graph } = operation;
    const aliasOf = (value: ValueId): Alias =>
      this.aliases.get(value) ?? { base: value, write: NONE };
    const awaited = inputs.flatMap((value) => {
      const { base, write } = aliasOf(value);
      const last = this.lastWrites.get(base) ?? NONE;
      return last === write || this.builder.operations[last].graph !== graph ? [] : [last];
    });
    if (awaited.length > 0) this.builder.setControlInputs(operation, awaited);

    const writes =
      isInPlace(operator.name) && operator.origin !== 'python' && operator.name !== 'detach_';
    if (inputs.length === 0 || inputs[0] === NONE || !(writes || isView(operator.name))) return;
    const { base } = aliasOf(inputs[0]);
    if (writes) this.lastWrites.set(base, id);
    if (writes && this.buffers.has(base)) this.states.add(base);
    const alias = { base, write: this.lastWrites.get(base) ?? NONE };
    for (const output of outputs) this.aliases.set(output, alias);
  }

  capabilities(weights: Weights): Capabilities {
    const { classes, buffers, hasParameters, states } = this;
    return {
      classesOf: ({ id }) => classes.get(id),
      hasEffect,
      keepsDeadCode: true,
      typeRules: { hasRun: true },
      parameterRules: {
        hasVariables: true,
        countIn(model, value) {
          const isLearned = !buffers.has(value.id) || isLearnedBuffer(model, value, hasParameters);
          return isLearned && !states.has(value.id)
            ? value.tensor && weights.countIn(value.tensor)
            : 0;
        },
      },
      runRules: {
        tripCount: (model, operation, numberOf) =>
          RUNS_ONCE.test(operation.operator.name) || operation.operator.name === 'while_loop'
            ? tripCount(model, operation, numberOf)
            : undefined,
        findStates: () => [...states],
      },
    };
  }
}

const APPLIES_WEIGHTS: readonly OperatorKind[] = ['layer', 'normalization', 'quantization'];
const RUNS_ONCE = /^(cond|wrap_with_\w+|invoke_subgraph)$/;

/** Running statistics and quantized weights are buffers, and freezing makes every weight a constant. */
function isLearnedBuffer({ operations }: Model, value: Value, hasParameters: boolean): boolean {
  if (value.layout?.shape.length === 0) return false;
  if (!hasParameters) return value.users.length > 0;
  return value.users.some((id) => APPLIES_WEIGHTS.includes(operations[id].operator.kind));
}

export const isList = (operand: unknown): operand is readonly Operand[] => Array.isArray(operand);

function kindOf(operand: Operand): Passed['kind'] {
  if (operand === null) return 'none';
  if (typeof operand === 'object') return operand instanceof Value ? 'value' : 'list';
  return typeof operand === 'boolean' ? 'bool' : typeof operand === 'string' ? 'text' : 'number';
}

function literalOf(operand: Operand): AttributeValue {
  if (operand instanceof Value) return COMPUTED;
  return isList(operand) ? operand.map(literalOf) : (operand ?? NONE_LITERAL);
}

/** A module's name in a scope: its path from the module that calls it, if it lies in that. */
export function relativePath(path: string, outer: string): string {
  return path.startsWith(`${outer}.`) ? path.slice(outer.length + 1) : path;
}
