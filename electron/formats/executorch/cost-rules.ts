import type { OperationId, ParameterRules, Region, Regions } from '../../model/model';

export const parameterRules: ParameterRules = {
  // Exporters leave in the originals of the weights that they fold or reorder, and their scales.
  countIn: (_, { users }) => (users.length === 0 ? 0 : undefined),
};

/** A jump between the positions of instructions in their chain. */
export interface Jump {
  readonly position: number;
  readonly destination: number;
  /** The jump's condition is a constant, as that of the jump over an else branch is. */
  readonly isUnconditional: boolean;
}

/** The choices and loops that a chain's jumps make. `operations` has one for each instruction. */
export function regionsOf(operations: readonly OperationId[], jumps: readonly Jump[]): Regions {
  const byPosition = new Map(jumps.map((jump) => [jump.position, jump]));
  const choices: Region[][] = [];
  const loops: Regions['loops'][number][] = [];
  for (const { position, destination, isUnconditional } of jumps) {
    const last = byPosition.get(destination - 1);
    if (destination <= position) {
      loops.push({ body: operations.slice(destination, position + 1), iterations: undefined });
    } else if (!isUnconditional && last?.isUnconditional && last.destination > destination) {
      choices.push([
        operations.slice(position + 1, destination),
        operations.slice(destination, last.destination),
      ]);
    }
  }
  return { choices, loops };
}
