import type { OperatorKind } from '../contract/operator-kind';
import type { Value } from '../model/model';
import type { Operator, OperatorTrait, Parameter } from '../model/operator';
import { elementCount } from '../model/tensor/tensor';
import type { MappedOperator, Mapping } from '../semantics/node';

/** A last parameter that ends in `...` is variadic. */
interface Description {
  summary?: string;
  trait?: string;
  caption?: string;
  inputs?: string[];
  /** The trailing inputs, which only configure the operation. */
  settings?: string[];
  outputs?: string[];
}

/** A table of resources/operators: for each kind, its operators by name. */
type Families = Record<string, Record<string, Description>>;

interface TableOptions extends Pick<Operator, 'origin' | 'documentationUrl'> {
  readonly mappingOf?: (operator: string) => Mapping;
  readonly hasSchema?: (operator: string) => boolean;
}

/** A constant with more elements than this is data, wherever it is passed. */
const MAX_OPERAND_ELEMENTS = 16;

/** Gives all operations of one type the same `Operator`, whether the table knows it or not. */
export class OperatorTable {
  private readonly operators = new Map<string, Operator>();
  private readonly operandCounts = new Map<string, number>();
  private readonly mappingOf: TableOptions['mappingOf'];

  /** Of several tables that list an operator under one kind, the last holds. */
  constructor(
    families: Families | Families[],
    { mappingOf, hasSchema, ...reference }: TableOptions = {},
  ) {
    this.mappingOf = mappingOf;
    for (const [kind, members] of [families].flat().flatMap((each) => Object.entries(each))) {
      for (const [name, description] of Object.entries(members)) {
        const { trait, inputs = [], settings = [], outputs = [], ...rest } = description;
        this.operators.set(name, {
          ...this.plain(name),
          ...(trait === 'implied' ? {} : reference),
          ...rest,
          hasSchema: hasSchema?.(name),
          kind: kind as OperatorKind,
          trait: trait as OperatorTrait | undefined,
          inputs: [...inputs, ...settings].map(toParameter),
          outputs: outputs.map(toParameter),
        });
        if (description.settings) this.operandCounts.set(name, inputs.length);
      }
    }
  }

  get(name: string): Operator {
    let operator = this.operators.get(name);
    if (!operator) this.operators.set(name, (operator = this.plain(name)));
    return operator;
  }

  private plain(name: string): MappedOperator {
    return { ...plainOperator(name), mapping: this.mappingOf?.(name) };
  }

  /** Where the small constants begin that end these inputs and that the table lists as settings. */
  firstConstantOperand(name: string, inputs: readonly (Value | undefined)[]): number {
    const operands = this.operandCounts.get(name) ?? inputs.length;
    let first = inputs.length;
    while (first > operands && isSmallConstant(inputs[first - 1])) first--;
    return first;
  }
}

export function plainOperator(name: string): Operator {
  return { name, kind: 'other', inputs: [], outputs: [], defaults: [] };
}

export function toParameter(spelling: string): Parameter {
  return spelling.endsWith('...')
    ? { name: spelling.slice(0, -3), isVariadic: true }
    : { name: spelling };
}

function isSmallConstant(value: Value | undefined): boolean {
  if (!value?.tensor || value.origin === 'weight') return false;
  return elementCount(value.tensor.shape) <= MAX_OPERAND_ELEMENTS;
}
