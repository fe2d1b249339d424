import type { DecodingNotes } from '../../../io/protobuf/decode';
import { attributeValue } from '../../../model/attribute';
import type { ModelBuilder } from '../../../model/builder';
import { NONE, operationLabel } from '../../../model/model';
import type { Graph, Operation, ValueId } from '../../../model/model';
import type { MutableValue } from '../../../model/rows';
import { warnOfUndefined, warnOfUnreadable } from '../../warnings';
import { setConstant } from '../constants';
import { subBlocksOf, type AttributeReader } from './attributes';
import { LOOP, BlockScope, readsOf } from './block-scope';
import type { BlockDesc, OpDesc } from './messages';
import { signatureOf, type Signature } from './slots';
import { isArray, isWeight } from './variables';

/** Turns a program's blocks into graphs, and its reads and writes of variables into edges. */
export class BlockReader {
  readonly weights: MutableValue[] = [];
  private readonly unread: Set<number>;
  /** A program that was not exported for inference reads its inputs without feeding them. */
  private readonly feedsInputs: boolean = false;
  /** The positions that callers know the inputs and outputs by, which need not be the file's. */
  private readonly inputColumns = new Map<ValueId, number>();
  private readonly fetched: { id: ValueId; column: number }[] = [];

  constructor(
    private readonly builder: ModelBuilder,
    private readonly blocks: readonly BlockDesc[],
    private readonly notes: DecodingNotes,
    private readonly attributes: AttributeReader,
  ) {
    this.unread = new Set(blocks.keys());
    for (const { type } of notes.each(blocks[0], 'ops')) {
      if ((this.feedsInputs = type === 'feed')) break;
    }
  }

  /** Returns the main block's graph. */
  readAll(): Graph {
    const main = this.builder.addGraph({ name: 'main' });
    const scope = this.readBlock(0, new BlockScope(this.builder, main, this.blocks[0]));
    const columnOf = (id: ValueId): number => this.inputColumns.get(id) ?? 0;
    main.inputs.sort((a, b) => columnOf(a) - columnOf(b));
    for (const { id } of this.fetched.sort((a, b) => a.column - b.column)) main.outputs.push(id);

    // Pruning a program leaves behind the blocks of the operations that it removes.
    for (const index of this.unread) {
      const graph = this.builder.addGraph({ name: `block ${index}`, note: 'no operation runs it' });
      this.readBlock(index, new BlockScope(this.builder, graph, this.blocks[index], scope));
    }
    return main;
  }

  private readBlock(index: number, scope: BlockScope): BlockScope {
    const block = this.blocks[index];
    this.unread.delete(index);
    for (const variable of block.vars ?? []) {
      if (isWeight(variable)) this.weights.push(scope.write(variable.name ?? '', 'weight'));
    }
    for (const operation of this.notes.each(block, 'ops')) {
      const signature = signatureOf(operation);
      if (signature.operator.trait === 'terminal') this.readTerminal(operation, signature, scope);
      else this.readOperation(operation, signature, scope);
    }
    return scope;
  }

  private readOperation(proto: OpDesc, signature: Signature, scope: BlockScope): void {
    const { operator, inputs, outputs } = signature;
    const subBlocks = subBlocksOf(proto);
    const written = subBlocks.flatMap(([, index]) => this.writtenOutside(index));
    const reads = readsOf(operator.name, inputs, outputs, written, scope);
    const values = reads.map(({ variable }) => this.use(variable, scope).id);

    const listed = outputs.map(({ variable }) => variable);
    const variables = written.length > 0 ? [...new Set([...listed, ...written])] : listed;
    const results = variables.map((variable) => scope.create(variable, 'result'));
    const { scope: layers, attributes, properties } = this.attributes.read(proto);
    const operation = this.builder.addOperation(scope.graph, {
      name: subBlocks.length > 0 ? '' : (variables[0] ?? ''),
      scope: layers,
      operator,
      inputs: values,
      inputNames: reads.map(({ slot }) => slot),
      outputs: results.map(({ id }) => id),
      attributes,
      properties,
      readDefinedAt: this.attributes.tracebackOf(proto),
    });
    warnOfUnreadable(this.builder, operation);
    if (operator.trait === 'constant') setConstant(this.builder, results[0], attributes);

    // An operation's blocks read the values that the variables held before it.
    for (const [name, index] of subBlocks) this.readSubBlock(operation, name, index, scope);
    for (const result of results) scope.assign(result);
  }

  /** A feed or fetch gives nothing: it points at the value that is the graph's input or output. */
  private readTerminal(proto: OpDesc, signature: Signature, scope: BlockScope): void {
    const { operator, inputs, outputs } = signature;
    const isFeed = proto.type === 'feed';
    const marked = isFeed ? outputs : inputs;
    const values = marked.map(({ variable }) =>
      isFeed ? scope.write(variable, 'input') : this.use(variable, scope),
    );
    const { attributes } = this.builder.addOperation(scope.graph, {
      name: '',
      operator,
      inputs: values.map(({ id }) => id),
      inputNames: marked.map(({ slot }) => slot),
      outputs: [],
      readDefinedAt: this.attributes.tracebackOf(proto),
      ...this.attributes.read(proto),
    });
    const column = Number(attributeValue(attributes, 'col') ?? 0);
    for (const { id } of values) {
      if (isFeed) this.inputColumns.set(id, column);
      else this.fetched.push({ id, column });
    }
  }

  private readSubBlock(owner: Operation, name: string, index: number, outer: BlockScope): void {
    const element = { kind: 'operation', id: owner.id } as const;
    if (!this.unread.has(index)) {
      const error = this.blocks[index] ? 'is run from elsewhere' : 'the program lacks';
      return this.builder.warn(
        `${operationLabel(owner)} runs block ${index}, which ${error}.`,
        element,
      );
    }
    const graph = this.builder.addGraph({ name, note: `block ${index}`, parent: element });
    const written = this.writtenOutside(index);
    const carried = owner.operator.name === LOOP ? new Set(written) : undefined;
    const scope = new BlockScope(this.builder, graph, this.blocks[index], outer, carried);
    this.readBlock(index, scope);
    for (const variable of written) graph.outputs.push(this.use(variable, scope).id);
  }

  /** The variables that a block writes but does not declare. */
  private writtenOutside(index: number): string[] {
    const block: BlockDesc = this.unread.has(index) ? this.blocks[index] : {};
    const own = new Set(block.vars?.map(({ name }) => name));
    const written = [...this.notes.each(block, 'ops')].flatMap((each) => signatureOf(each).outputs);
    return [...new Set(written.map(({ variable }) => variable))].filter((name) => !own.has(name));
  }

  private use(name: string, scope: BlockScope): MutableValue {
    const known = scope.read(name);
    if (known) return known;
    const declared = scope.declaration(name);
    // An array starts out empty, without an operation to make it.
    if (isArray(declared)) return scope.write(name, 'weight');
    // The operation that runs a block, such as `recurrent`, may fill variables of that block.
    const isGiven = scope.graph.owner !== NONE && scope.declares(name);
    if (isGiven || (declared && !this.feedsInputs)) return scope.write(name, 'input');
    const value = scope.write(name, 'undefined');
    warnOfUndefined(this.builder, value);
    return value;
  }
}
