import families from '#resources/operators/coreml-program.json';
import type { ElementRef } from '../../../contract/element';
import { inputName, type Graph, type Operation } from '../../../model/model';
import type { OperationId, ValueId, ValueOrigin } from '../../../model/model';
import { NameScope } from '../../../model/name-scope';
import { propertyGroup } from '../../../model/properties';
import type { MutableValue } from '../../../model/rows';
import { OperatorTable } from '../../operator-table';
import { undefinedValue } from '../../warnings';
import { hasSignature } from '../checks/signatures';
import type { Context } from '../context';
import { operationsOf } from '../messages';
import type { BlockProto, NamedTypeProto, OperationProto } from '../messages';
import { FUNCTION_BODY, stepOf, type Component } from '../paths/path';
import type { PathNode } from '../paths/path-node';
import { Arguments } from './arguments';
import { expand } from './compressed';
import { mappingOf } from './mapping';
import { readType } from './types';
import { plainText, readTensor } from './values';

const OPERATORS = new OperatorTable(families, {
  mappingOf,
  hasSchema: hasSignature,
  origin: 'MIL operations',
  documentationUrl:
    'https://apple.github.io/coremltools/source/coremltools.converters.mil.mil.ops.defs.html',
});

const BLOCK_ROLES = new Map([
  ['cond', ['true', 'false']],
  ['while_loop', ['condition', 'body']],
]);

export interface BlockSite {
  /** The function or operation that holds the block. */
  readonly parent: ElementRef;
  /** The parent's place. An operation without outputs has none, and so nothing in it has. */
  readonly place: PathNode | undefined;
  readonly index: number;
  readonly note?: string;
  readonly outer?: NameScope;
  /** Names a function's block for an opset that is not the function's own. */
  readonly otherOpset?: string;
}

/** Fills the graph of one block, turning MIL's edges by name into values. */
export class BlockReader {
  readonly graph: Graph;
  readonly scope: NameScope;
  private readonly place: PathNode | undefined;
  private readonly lastWrites = new Map<ValueId | undefined, OperationId>();

  constructor(
    private readonly context: Context,
    { parent, place, index, note, outer, otherOpset }: BlockSite,
  ) {
    const component: Component = { type: 'block', index };
    this.graph = context.builder.addGraph({
      name: stepOf(component),
      ...(index === FUNCTION_BODY ? {} : { tag: 'block', label: String(index) }),
      operationTag: 'op',
      note,
      parent,
      ...(otherOpset === undefined ? {} : { name: otherOpset, tag: 'block', note: 'not run' }),
    });
    this.scope = new NameScope(outer);
    this.place = place && context.paths.add(place, component, { kind: 'graph', id: this.graph.id });
  }

  /** A function's inputs are those of its own block. */
  read(block: BlockProto, functionInputs: readonly NamedTypeProto[] = []): void {
    for (const input of [...functionInputs, ...(block.inputs ?? [])]) {
      this.scope.define(this.addValue(input, 'input'));
    }
    for (const operation of operationsOf(block, this.context.notes)) this.readOperation(operation);
    for (const name of block.outputs ?? []) this.graph.outputs.push(this.use(name).id);
  }

  private readOperation(proto: OperationProto): void {
    const { context, graph } = this;
    const operator = OPERATORS.get(proto.type ?? '');
    const results = (proto.outputs ?? []).map((output) => this.addValue(output, 'result'));
    const name = results[0]?.name ?? '';

    const given = new Arguments(context, graph, name || operator.name);
    for (const { key, value } of proto.inputs ?? []) {
      const bindings = value?.arguments ?? [];
      given.bind(
        key ?? '',
        bindings.map((each) => each.value ?? this.use(each.name ?? '')),
      );
    }
    let statedName = name;
    for (const { key, value } of proto.attributes ?? []) {
      const stored = key === 'val' && results[0] && readTensor(context, name, value ?? {});
      if (stored) context.builder.setTensor(results[0], stored);
      else if (key === 'name') statedName = plainText(value ?? {});
      else given.bind(key ?? '', [value ?? {}]);
    }
    expand(operator.name, results, given.tensors);

    const { inputs, inputNames, firstConstantOperand, attributes } = given.inOrder();
    const operation = context.builder.addOperation(graph, {
      name,
      alias: statedName === name ? undefined : statedName,
      operator,
      outputs: results.map((result) => result.id),
      inputs,
      inputNames,
      firstConstantOperand,
      attributes,
      properties:
        statedName === name ? undefined : propertyGroup('Notes', [['Name attribute', statedName]]),
    });
    this.orderByState(operation);
    const parent: ElementRef = { kind: 'operation', id: operation.id };
    const outputs = results.map((result) => result.name);
    const place =
      this.place && context.paths.addOperation(this.place, parent, operator.name, outputs);
    proto.blocks?.forEach((block, index) => {
      const note = BLOCK_ROLES.get(operator.name)?.[index];
      new BlockReader(context, { parent, place, index, note, outer: this.scope }).read(block);
    });
    for (const result of results) this.scope.define(result);
  }

  /** Only the order of a block says that a read of a state gives what was last written to it. */
  private orderByState(operation: Operation): void {
    const { name } = operation.operator;
    if (name !== 'read_state' && name !== 'write_state') return;
    const state = operation.inputs.find((_, at) => inputName(operation, at) === 'input');
    const write = this.lastWrites.get(state);
    if (name === 'write_state') this.lastWrites.set(state, operation.id);
    else if (write !== undefined) this.context.builder.setControlInputs(operation, [write]);
  }

  private addValue({ name, type }: NamedTypeProto, origin: ValueOrigin): MutableValue {
    const value = this.context.builder.addValue(this.graph, name ?? '', origin);
    value.type = readType(type);
    return value;
  }

  private use(name: string): MutableValue {
    const { scope, context, graph } = this;
    return scope.find(name) ?? scope.define(undefinedValue(context.builder, graph, name));
  }
}
