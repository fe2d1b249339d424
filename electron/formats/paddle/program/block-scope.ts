import type { ModelBuilder } from '../../../model/builder';
import type { Graph, ValueOrigin } from '../../../model/model';
import type { MutableValue } from '../../../model/rows';
import { asHint } from '../hints';
import type { BlockDesc, VarDesc } from './messages';
import type { Argument } from './slots';
import { describe } from './variables';

/** A block's variables. One may be written many times, and each write makes a value of its own. */
export class BlockScope {
  private readonly declared = new Map<string, VarDesc>();
  private readonly latest = new Map<string, MutableValue>();

  /** `carried` are the outer variables that a loop's body takes over from its previous round. */
  constructor(
    private readonly builder: ModelBuilder,
    readonly graph: Graph,
    block: BlockDesc,
    private readonly outer?: BlockScope,
    private readonly carried?: ReadonlySet<string>,
  ) {
    for (const variable of block.vars ?? []) this.declared.set(variable.name ?? '', variable);
  }

  declaration(name: string): VarDesc | undefined {
    return this.declared.get(name) ?? this.outer?.declaration(name);
  }

  declares(name: string): boolean {
    return this.declared.has(name);
  }

  /** A value of the variable's type, which the variable does not hold yet. */
  create(name: string, origin: ValueOrigin): MutableValue {
    const value = describe(this.builder.addValue(this.graph, name, origin), this.declaration(name));
    if (origin === 'result' || (origin === 'input' && this.outer)) value.type = asHint(value.type);
    return value;
  }

  assign(value: MutableValue): MutableValue {
    this.latest.set(value.name, value);
    return value;
  }

  write(name: string, origin: ValueOrigin): MutableValue {
    return this.assign(this.create(name, origin));
  }

  /** The value that a variable holds at this point, if anything has written it. */
  read(name: string): MutableValue | undefined {
    const own = this.latest.get(name);
    if (own) return own;
    return this.carried?.has(name) ? this.write(name, 'input') : this.outer?.read(name);
  }
}

export const LOOP = 'while';
const BRANCH = 'conditional_block';

/**
 * The variables that an operation depends on. A loop or a branch lists all the outer variables that
 * its block reads, and those edges go to the readers instead. A write that may be skipped, or that
 * changes only part of a variable, also depends on the earlier value.
 */
export function readsOf(
  type: string,
  inputs: Argument[],
  outputs: readonly Argument[],
  writtenByBlock: readonly string[],
  scope: BlockScope,
): Argument[] {
  const earlier = (slot: string, variables: readonly string[]): Argument[] =>
    variables.filter((each) => scope.read(each)).map((variable) => ({ slot, variable }));
  switch (type) {
    case LOOP: {
      const isCarried = ({ variable }: Argument): boolean =>
        writtenByBlock.includes(variable) && scope.read(variable) !== undefined;
      return inputs.filter((input) => !isCapture(input) || isCarried(input));
    }
    case BRANCH:
      return inputs
        .filter((input) => !isCapture(input))
        .concat(earlier('if skipped', writtenByBlock));
    case 'write_to_array': {
      const arrays = outputs.map(({ variable }) => variable);
      return inputs.concat(earlier('array', arrays));
    }
    default:
      return inputs;
  }
}

function isCapture({ slot }: Argument): boolean {
  return /^(X|Input)(\[|$)/.test(slot);
}
