import type { ModelBuilder } from '../../../model/builder';
import type { Graph, Operation, Value } from '../../../model/model';
import { operationLabel } from '../../../model/structure';
import { warnOfUndefined, warnOfUnreadable } from '../../faults';
import { setConstant } from '../constants';
import { subBlocksOf, type AttributeReader } from './attributes';
import { BlockScope } from './block-scope';
import type { BlockDesc, OpDesc } from './messages';
import { Signatures, isTerminal, type Argument } from './slots';
import { isArray, isWeight } from './variables';

const LOOP = 'while';
const BRANCH = 'conditional_block';
/** The slots in which a loop or a branch lists all the outer variables that its block reads. */
const CAPTURES = /^(X|Input)(\[|$)/;

/** Turns a program's blocks into graphs, and its reads and writes of variables into edges. */
export class BlockReader {
  readonly weights: Value[] = [];
  private readonly signatures = new Signatures();
  private readonly unread: Set<number>;
  /** A program that was not exported for inference reads its inputs without feeding them. */
  private readonly feedsInputs: boolean;
  private readonly columns = { inputs: new Map<number, number>(), outputs: [] as number[][] };

  constructor(
    private readonly builder: ModelBuilder,
    private readonly blocks: readonly BlockDesc[],
    private readonly attributes: AttributeReader,
  ) {
    this.unread = new Set(blocks.keys());
    this.feedsInputs = blocks[0].ops?.some(({ type }) => type === 'feed') ?? false;
  }

  /** Returns the main block's graph. */
  readAll(): Graph {
    const main = this.builder.addGraph({ name: 'main' });
    const scope = this.readBlock(0, new BlockScope(this.builder, main, this.blocks[0]));
    const { inputs, outputs } = this.columns;
    main.inputs.sort((a, b) => (inputs.get(a) ?? 0) - (inputs.get(b) ?? 0));
    for (const [, id] of outputs.sort(([a], [b]) => a - b)) main.outputs.push(id);

    // Pruning a program leaves behind the blocks of the operations that it removes.
    for (const index of this.unread) {
      const graph = this.builder.addGraph({ name: `block ${index}`, note: 'no operation runs it' });
      this.readBlock(index, new BlockScope(this.builder, graph, this.blocks[index], scope));
    }
    return main;
  }

  private readBlock(index: number, scope: BlockScope): BlockScope {
    const { vars, ops } = this.blocks[index];
    this.unread.delete(index);
    for (const variable of vars ?? []) {
      if (isWeight(variable)) this.weights.push(scope.write(variable.name ?? '', 'weight'));
    }
    for (const operation of ops ?? []) this.readOperation(operation, scope);
    return scope;
  }

  private readOperation(proto: OpDesc, scope: BlockScope): void {
    if (isTerminal(proto.type)) return this.readTerminal(proto, scope);
    const { operator, inputs, outputs } = this.signatures.of(proto);
    const subBlocks = subBlocksOf(proto);
    const written = new Set(subBlocks.flatMap(([, index]) => this.writtenOutside(index)));
    const reads = this.readsOf(operator.name, inputs, outputs, written, scope);
    const values = reads.map(({ variable }) => this.use(variable, scope).id);

    for (const { variable } of outputs) written.delete(variable);
    const variables = [...outputs.map(({ variable }) => variable), ...written];
    const results = variables.map((variable) => scope.create(variable, 'result'));
    const operation = this.builder.addOperation(scope.graph, {
      name: subBlocks.length > 0 ? '' : (variables[0] ?? ''),
      operator,
      inputs: values,
      inputNames: reads.map(({ slot }) => slot),
      outputs: results.map(({ id }) => id),
      ...this.attributes.read(proto),
    });
    warnOfUnreadable(this.builder, operation);
    if (operator.trait === 'constant') setConstant(this.builder, results[0], operation.attributes);

    // Its blocks read what the variables held before it.
    for (const [name, index] of subBlocks) this.readSubBlock(operation, name, index, scope);
    for (const result of results) scope.assign(result);
  }

  /** A feed or fetch gives nothing: it points at the value that is the graph's input or output. */
  private readTerminal(proto: OpDesc, scope: BlockScope): void {
    const { operator, inputs, outputs } = this.signatures.of(proto);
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
      ...this.attributes.read(proto),
    });
    const column = Number(attributes.find(({ name }) => name === 'col')?.value ?? 0);
    for (const { id } of values) {
      if (isFeed) this.columns.inputs.set(id, column);
      else this.columns.outputs.push([column, id]);
    }
  }

  /** What an operation depends on, which for control flow is not quite what it lists. */
  private readsOf(
    type: string,
    inputs: Argument[],
    outputs: Argument[],
    written: ReadonlySet<string>,
    scope: BlockScope,
  ): Argument[] {
    const earlier = (slot: string, variables: string[]): Argument[] =>
      variables.filter((each) => scope.read(each)).map((variable) => ({ slot, variable }));
    const uncaptured = (): Argument[] => inputs.filter(({ slot }) => !CAPTURES.test(slot));
    switch (type) {
      case LOOP:
        return inputs.filter(
          ({ slot, variable }) =>
            !CAPTURES.test(slot) || (written.has(variable) && scope.read(variable)),
        );
      case BRANCH:
        return [...uncaptured(), ...earlier('if skipped', [...written])];
      case 'write_to_array':
        return [
          ...inputs,
          ...earlier(
            'array',
            outputs.map(({ variable }) => variable),
          ),
        ];
      default:
        return inputs;
    }
  }

  private readSubBlock(owner: Operation, name: string, index: number, outer: BlockScope): void {
    const element = { kind: 'operation', id: owner.id } as const;
    if (!this.unread.has(index)) {
      const fault = this.blocks[index] ? 'is run from elsewhere' : 'the program lacks';
      return this.builder.warn(
        `${operationLabel(owner)} runs block ${index}, which ${fault}.`,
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
    const { vars, ops } = this.unread.has(index) ? this.blocks[index] : {};
    const own = new Set(vars?.map(({ name }) => name));
    const written = (ops ?? []).flatMap((each) => this.signatures.of(each).outputs);
    return [...new Set(written.map(({ variable }) => variable))].filter((name) => !own.has(name));
  }

  private use(name: string, scope: BlockScope): Value {
    const known = scope.read(name);
    if (known) return known;
    const declared = scope.declaration(name);
    // An array starts out empty, without an operation to make it.
    if (isArray(declared)) return scope.write(name, 'weight');
    if (declared && !this.feedsInputs) return scope.write(name, 'input');
    const value = scope.write(name, 'undefined');
    warnOfUndefined(this.builder, value);
    return value;
  }
}
