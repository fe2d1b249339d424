// What branches and loops share. In a ProgramDesc their blocks pass values by writing variables.
import type { Graph } from '../../../model/model';
import type { Wire } from '../nodes';
import { refuse, type Results } from '../row';
import type { Step } from '../step';

export function blockOf({ operation, translator }: Step, position: number): Graph {
  return translator.model.graphs[operation.subgraphs[position]] ?? refuse('it lacks a block');
}

/** Adds a block's nodes, and returns its outputs. */
export function run({ nodes, translator }: Step, block: Graph): Wire[] {
  for (const node of translator.translate(block)) nodes.push(node);
  return block.outputs.map((id) => translator.wireOf(id));
}

/** What the variables that an operation reads hold before it. */
export function inputsByVariable({ operation, translator }: Step): Map<string, Wire> {
  const { values } = translator.model;
  return new Map(operation.inputs.map((id) => [values[id].name, translator.wireOf(id)]));
}

/** Puts the new values of variables in the order of the operation's results. */
export function resultsByVariable(
  { results }: Step,
  variables: readonly string[],
  wires: readonly Wire[],
): Results {
  return results.map(({ name = '' }) => wires[variables.indexOf(name)]);
}
