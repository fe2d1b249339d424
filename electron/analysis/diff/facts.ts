// What differs between two paired operations besides their attributes and arguments.
import { NONE, type Operation, type Value } from '../../model/model';
import { parameterName } from '../../model/operator';
import { typesConflict, type ValueType } from '../../model/value-type';
import { areRespelled, nameOfArgument, type Argument } from './arguments';
import { AFTER, BEFORE, both, type Both } from './both';
import type { Pairing } from './pairing';
import { propertyContrasts, type Contrast } from './properties';

export interface TypeChange {
  readonly name: string;
  readonly types: Both<ValueType | undefined>;
}

export function typeChanges(pairing: Pairing, operations: Both<Operation>): TypeChange[] {
  const [earlier, later] = [pairing.model(BEFORE).values, pairing.model(AFTER).values];
  const [before, after] = operations;
  const changes: TypeChange[] = [];
  before.outputs.forEach((id, port) => {
    const [old, now]: (Value | undefined)[] = [earlier[id], later[after.outputs[port]]];
    if (old?.tensor || !typesConflict(old?.type, now?.type)) return;
    changes.push({
      name: parameterName(after.operator.outputs, port),
      types: [old?.type, now?.type],
    });
  });
  return changes;
}

/** Changed properties of the operation, its results, and weights that do not show them. */
export function propertyChanges(
  pairing: Pairing,
  operations: Both<Operation>,
  args: readonly Argument[],
): Contrast[] {
  const ofValues = ([before, after]: Both<Value | undefined>, nameOf: () => string): Contrast[] => {
    if (!before?.properties.length && !after?.properties.length) return [];
    // A value of another type has other scales as a matter of course.
    if (!before || !after || typesConflict(before.type, after.type)) return [];
    return propertyContrasts([before.properties, after.properties], `${nameOf()} · `);
  };
  const results = operations[AFTER].outputs.flatMap((_, port) =>
    ofValues(
      both((side) => pairing.model(side).values[operations[side].outputs[port]]),
      () => parameterName(operations[AFTER].operator.outputs, port),
    ),
  );
  const weights = args
    .filter(({ values }) =>
      values.every((value) => value?.origin === 'weight' && !value.tensor?.dequantized),
    )
    .flatMap((argument) => ofValues(argument.values, () => nameOfArgument(operations, argument)));
  return [
    ...propertyContrasts(both((side) => operations[side].properties)),
    ...results,
    ...weights,
  ];
}

export function otherFacts(pairing: Pairing, operations: Both<Operation>): Contrast[] {
  const [before, after] = operations;
  const facts: Contrast[] = [];
  const compareCounts = (name: string, countOf: (operation: Operation) => number): void => {
    if (countOf(before) === countOf(after)) return;
    facts.push({ name, texts: both((side) => String(countOf(operations[side]))) });
  };
  if (!areRespelled(operations))
    compareCounts('results', ({ outputs }) => outputs.findLastIndex((id) => id !== NONE) + 1);
  compareCounts('subgraphs', ({ subgraphs }) => subgraphs.length);

  if (before.callee !== NONE && pairing.graphs.partnerOf(BEFORE, before.callee) !== after.callee) {
    const texts = both((side) => pairing.model(side).graphs[operations[side].callee]?.name ?? '');
    facts.push({ name: 'calls', texts });
  }

  if (before.controlInputs.length + after.controlInputs.length === 0) return facts;
  const awaited = both((side) =>
    operations[side].controlInputs.filter((id) => pairing.operations.has(side, id)),
  );
  const kept = new Set(awaited[BEFORE].map((id) => pairing.operations.partnerOf(BEFORE, id)));
  if (kept.size !== awaited[AFTER].length || awaited[AFTER].some((id) => !kept.has(id))) {
    const texts = both((side) =>
      awaited[side].map((id) => pairing.model(side).operations[id].name).join(', '),
    );
    facts.push({ name: 'runs after', texts });
  }
  return facts;
}
