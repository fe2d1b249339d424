// How an operation that both models have differs between them.
import { NONE, type Operation, type Value } from '../../model/model';
import { parameterName } from '../../model/operator';
import { typesConflict, type ValueType } from '../../model/value-type';
import { argumentsOf, followsFromNeighbour, isSameSource, nameOfArgument } from './arguments';
import type { Argument } from './arguments';
import { attributeChanges, type AttributeChange } from './attributes';
import { AFTER, BEFORE, both, type Both } from './both';
import type { Pairing } from './pairing';
import { propertyContrasts, type Contrast } from './properties';

export interface TypeChange {
  readonly name: string;
  readonly types: Both<ValueType | undefined>;
}

export interface Edit {
  readonly operations: Both<Operation>;
  readonly attributes: readonly AttributeChange[];
  readonly rewired: readonly Argument[];
  /** Changes in the types of its results. */
  readonly types: readonly TypeChange[];
  /** Further differences, as the two sides' texts under a name. */
  readonly facts: readonly Contrast[];
  /** False if the edit only follows from changes elsewhere, as a new shape does down the graph. */
  readonly isOwn: boolean;
}

/** How two paired operations differ; undefined if only in weights, which are compared apart. */
export function editBetween(pairing: Pairing, operations: Both<Operation>): Edit | undefined {
  const attributes = attributeChanges(pairing, operations);
  const args = argumentsOf(pairing, operations);
  const rewired = args.filter(({ values }) => !isSameSource(pairing, values));
  const types = typeChanges(pairing, operations);
  const facts = [...otherFacts(pairing, operations), ...propertyChanges(pairing, operations, args)];
  if (attributes.length + rewired.length + types.length + facts.length === 0) return undefined;

  const isPassedOn =
    rewired.length > 0 ||
    args.some(({ values: [before, after] }) => typesConflict(before?.type, after?.type)) ||
    // An argument that is stored, or is not typed in both files, may be the cause.
    args.some(({ values }) => values.some((value) => value && (!value.type || value.tensor)));
  const isOwn =
    attributes.length + facts.length > 0 ||
    rewired.some((argument) => !followsFromNeighbour(pairing, argument)) ||
    (types.length > 0 && !isPassedOn);
  return { operations, attributes, rewired, types, facts, isOwn };
}

function typeChanges(pairing: Pairing, operations: Both<Operation>): TypeChange[] {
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
function propertyChanges(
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

function otherFacts(pairing: Pairing, operations: Both<Operation>): Edit['facts'] {
  const [before, after] = operations;
  const facts: Contrast[] = [];
  const compareCounts = (name: string, countOf: (operation: Operation) => number): void => {
    if (countOf(before) === countOf(after)) return;
    facts.push({ name, texts: both((side) => String(countOf(operations[side]))) });
  };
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
