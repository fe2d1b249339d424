import type { BlockScope } from './block-scope';
import type { Argument } from './slots';

export const LOOP = 'while';
const BRANCH = 'conditional_block';

/**
 * What an operation depends on. A loop or a branch lists all the outer variables that its block
 * reads, and those edges go to the readers instead. A write that may be skipped, or that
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
