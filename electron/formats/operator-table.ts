import type { OperatorKind } from '../contract/operator-kind';
import type { Operator, OperatorTrait } from '../model/operator';

interface Description {
  summary?: string;
  trait?: string;
  caption?: string;
  inputs?: string[];
}

/** As in resources/operators: for each kind, its operators by name. */
type Families = Record<string, Record<string, Description>>;

/** Gives all operations of one type the same `Operator`, whether the table knows it or not. */
export class OperatorTable {
  private readonly operators = new Map<string, Operator>();

  constructor(families: Families, reference?: Pick<Operator, 'origin' | 'documentationUrl'>) {
    for (const [kind, members] of Object.entries(families)) {
      for (const [name, { trait, inputs = [], ...rest }] of Object.entries(members)) {
        this.operators.set(name, {
          ...plainOperator(name),
          ...(trait === 'implied' ? {} : reference),
          ...rest,
          kind: kind as OperatorKind,
          trait: trait as OperatorTrait | undefined,
          inputs: inputs.map((input) => ({ name: input })),
        });
      }
    }
  }

  get(name: string): Operator {
    const operator = this.operators.get(name) ?? plainOperator(name);
    this.operators.set(name, operator);
    return operator;
  }
}

export function plainOperator(name: string): Operator {
  return { name, kind: 'other', inputs: [], outputs: [], defaults: [] };
}
