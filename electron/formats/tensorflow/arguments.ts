// What an operator's signature means for one node, whose attributes give lengths and types.
import type { Operator } from '../../model/operator';
import type { NodeProto } from './messages';
import type { Argument, Definition } from './operators';

export function lengthOf({ attr }: NodeProto, { type, length, isList }: Argument): number {
  if (!isList) return 1;
  if (length !== undefined) return Math.max(attr?.[length]?.i?.toNumber() ?? 0, 0);
  return attr?.[type]?.list?.type?.length ?? 0;
}

/** The code of each result's type, or 0. Empty for an operator that is not defined. */
export function resultTypes(node: NodeProto, { signature }: Definition): number[] {
  const codes: number[] = [];
  for (const argument of signature?.outputs ?? []) {
    const { type } = argument;
    const given = node.attr?.[type];
    const code =
      typeof type === 'number' ? type : (given?.type ?? signature?.defaultTypes.get(type));
    const length = lengthOf(node, argument);
    for (let i = 0; i < length; i++) codes.push(given?.list?.type?.[i] ?? code ?? 0);
  }
  return codes;
}

/** The position among all results at which a named output starts. */
export function startOfOutput(
  node: NodeProto,
  outputs: readonly Argument[],
  name: string,
): number | undefined {
  let start = 0;
  for (const output of outputs) {
    if (output.name === name) return start;
    start += lengthOf(node, output);
  }
  return undefined;
}

/** A name for each of `count` values, where a list that is not last leaves positions in doubt. */
function namesAroundLists(
  node: NodeProto,
  declared: readonly Argument[] | undefined,
  count: number,
): string[] | undefined {
  if (!declared?.some(({ isList }, i) => isList && i < declared.length - 1)) return undefined;
  const names = declared.flatMap((argument) => {
    const length = Math.min(lengthOf(node, argument), count);
    return argument.isList
      ? Array.from({ length }, (_, i) => `${argument.name}[${i}]`)
      : argument.name;
  });
  return Array.from({ length: count }, (_, i) => names[i] ?? String(i));
}

/** The operator as this node has it: with a parameter for each value, where lists need that. */
export function operatorFor(
  node: NodeProto,
  { operator, signature }: Definition,
  inputCount: number,
  outputCount: number,
): Operator {
  const inputs = namesAroundLists(node, signature?.inputs, inputCount);
  const outputs = namesAroundLists(node, signature?.outputs, outputCount);
  if (!inputs && !outputs) return operator;
  return {
    ...operator,
    inputs: inputs?.map((name) => ({ name })) ?? operator.inputs,
    outputs: outputs?.map((name) => ({ name })) ?? operator.outputs,
  };
}
