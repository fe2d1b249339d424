import type { Region, Regions } from '../../model/cost-rules';
import { inputName, type Model, type Operation, type OperationId } from '../../model/model';
import { parameterRulesWith, type Packing } from '../parameters/rules';

function packed(perByte: number): Packing {
  return { positions: [0], count: (operands) => operands.count(0) * perByte };
}

export const parameterRules = parameterRulesWith({
  isSetting: isQuantizationArgument,
  // Exporters leave in the originals of the weights that they fold or reorder, and their scales.
  countIn: (_, { users }) => (users.length === 0 ? 0 : undefined),
  packings: { embedding_4bit: packed(2), embedding_2bit: packed(4) },
});

/** The file names no arguments. Scales and shifts follow an embedding's table, or a layer's bias. */
function isQuantizationArgument(_: Model, operation: Operation, position: number): boolean {
  const { name, kind } = operation.operator;
  if (/^embedding_(byte|\dbit)$/.test(name)) return position > 0;
  const isQuantized = kind === 'layer' && name.startsWith('quantized_');
  return isQuantized && !/^arg[012]$/.test(inputName(operation, position));
}

/** By the positions of instructions in their chain. */
export interface Jump {
  readonly position: number;
  readonly destination: number;
  /** Its condition is a constant, as that of the jump over an else branch is. */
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
      loops.push({ body: operations.slice(destination, position + 1), rounds: undefined });
    } else if (!isUnconditional && last?.isUnconditional && last.destination > destination) {
      choices.push([
        operations.slice(position + 1, destination),
        operations.slice(destination, last.destination),
      ]);
    }
  }
  return { choices, loops };
}
