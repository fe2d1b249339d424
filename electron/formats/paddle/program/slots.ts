// An operation's arguments go by slot, and the file lists the slots alphabetically.
import families from '#resources/operators/paddle.json';
import { cached } from '../../../model/memoize';
import type { Operator, Parameter } from '../../../model/operator';
import { OperatorTable } from '../../operator-table';
import { programMappingOf } from '../mapping';
import { AttrType, type OpDesc, type Slot } from './messages';

/** A variable in its slot. Several in one slot are numbered: `X[0]`, `X[1]`. */
export interface Argument {
  readonly slot: string;
  readonly variable: string;
}

export interface Signature {
  /** The operator's `outputs` name the slots of exactly these outputs. */
  readonly operator: Operator;
  readonly inputs: Argument[];
  readonly outputs: Argument[];
}

export const TABLE = new OperatorTable(families, { origin: 'Paddle', mappingOf: programMappingOf });

/** The likeliest names of the main arguments of operators that the table lacks. */
const USUAL_INPUTS = ['X', 'Input', 'Y', 'Filter'].map((name) => ({ name }));
const USUAL_OUTPUTS = ['Out', 'Output', 'Y'].map((name) => ({ name }));
const NO_VARIABLE = '@EMPTY@';
const variantsOf = cached<Operator, Operator[]>(() => []);

/** Puts an operation's arguments in the order in which people think of them. */
export function signatureOf(operation: OpDesc): Signature {
  const operator = TABLE.get(operation.type ?? '');
  const order = (known: readonly Parameter[], usual: Parameter[]): readonly Parameter[] =>
    known.length > 0 ? known : usual;
  const inputs = inOrder(operation.inputs ?? [], order(operator.inputs, USUAL_INPUTS));
  const outputs = inOrder(operation.outputs ?? [], order(operator.outputs, USUAL_OUTPUTS));

  // An attribute may be computed, and then names the variables that hold it.
  for (const attr of operation.attrs ?? []) {
    if (attr.type === AttrType.VAR) addSlot(inputs, attr.name, [attr.varName ?? '']);
    if (attr.type === AttrType.VARS) addSlot(inputs, attr.name, attr.varsName ?? []);
  }
  return { operator: variantOf(operator, inputs, outputs), inputs, outputs };
}

function variantOf(operator: Operator, inputs: Argument[], outputs: Argument[]): Operator {
  // A constant that is given its shape or its value is none.
  const isComputed = operator.trait === 'constant' && inputs.length > 0;
  const trait = isComputed ? undefined : operator.trait;
  const variants = variantsOf(operator);
  const fits = (variant: Operator): boolean =>
    variant.trait === trait &&
    variant.outputs.length === outputs.length &&
    variant.outputs.every(({ name }, i) => name === outputs[i].slot);
  let variant = variants.find(fits);
  if (!variant) {
    variant = { ...operator, trait, outputs: outputs.map(({ slot }) => ({ name: slot })) };
    variants.push(variant);
  }
  return variant;
}

function inOrder(slots: readonly Slot[], order: readonly Parameter[]): Argument[] {
  const all: Argument[] = [];
  for (const { name } of order) {
    addSlot(all, name, slots.find(({ parameter }) => parameter === name)?.arguments);
  }
  for (const { parameter, arguments: variables } of slots) {
    if (!order.some(({ name }) => name === parameter)) addSlot(all, parameter, variables);
  }
  return all;
}

function addSlot(all: Argument[], name: Slot['parameter'], variables: Slot['arguments']): void {
  variables?.forEach((variable, i) => {
    const slot = variables.length > 1 ? `${name}[${i}]` : (name ?? '');
    if (variable !== NO_VARIABLE) all.push({ slot, variable });
  });
}
