// How an operation that both models have differs between them.
import { isDeepStrictEqual } from 'node:util';
import { partition } from '../../model/group-by';
import { NONE, inputName, type Operation, type Value } from '../../model/model';
import { parameterName } from '../../model/operator';
import { typesConflict, type ValueType } from '../../model/value-type';
import { areRespelled, argumentsOf, followsFromNeighbour, isData } from './arguments';
import { isSameSource, nameOfArgument, type Argument } from './arguments';
import {
  areEqualTensors,
  attributeChanges,
  tensorChange,
  type AttributeChange,
} from './attributes';
import { AFTER, BEFORE, both, type Both } from './both';
import type { Pairing } from './pairing';
import { propertyContrasts, type Contrast } from './properties';
import { Settings, type Spellings } from './settings';
import { haveEqualElements } from './sizes';
import { settingsAt, storedArgument } from './stored-arguments';

export interface TypeChange {
  readonly name: string;
  readonly types: Both<ValueType | undefined>;
}

export interface Differences {
  readonly operations: Both<Operation>;
  readonly attributes: readonly AttributeChange[];
  readonly rewired: readonly Argument[];
  /** Changes in the types of its results. */
  readonly types: readonly TypeChange[];
  /** Further differences, as the two sides' texts under a name. */
  readonly facts: readonly Contrast[];
}

export interface Edit extends Differences {
  /** False if the edit only follows from changes elsewhere, as a new shape does down the graph. */
  readonly isOwn: boolean;
  /** The differences that certainly have no effect, which are not among the others. */
  readonly setApart: Differences;
}

export const OPERATOR_FACT = 'operator';

export function isEmpty({ attributes, rewired, types, facts }: Differences): boolean {
  return attributes.length + rewired.length + types.length + facts.length === 0;
}

/** How two paired operations differ; undefined if only in weights, which are compared apart. */
export function editBetween(
  pairing: Pairing,
  operations: Both<Operation>,
  args = argumentsOf(pairing, operations),
): Edit | undefined {
  const isRespelled = areRespelled(operations);
  const stated = attributeChanges(pairing, operations);
  const changed = args.filter((argument) => isChanged(pairing, operations, argument));
  const types = typeChanges(pairing, operations);
  const facts = [...otherFacts(pairing, operations), ...propertyChanges(pairing, operations, args)];
  const order = orderOfOperands(operations, args);
  const count = stated.length + changed.length + types.length + facts.length + order.length;
  if (count === 0 && !isRespelled) return undefined;

  const settings = Settings.of(pairing, operations);
  const isReoriented = (): boolean =>
    args.some((each) => {
      const stored = storedArgument(pairing, operations, each);
      return stored?.isReoriented && stored.isExact;
    });
  const [idle, attributes] = partition(stated, ({ versions }) =>
    settings?.roleOf(versions) === 'transposeB' && isReoriented()
      ? true
      : settings?.areEquivalent(versions),
  );
  const [equivalent, others] = partition(changed, (each) =>
    isEquivalent(pairing, operations, each),
  );
  const counted = differencesOf(pairing, operations, attributes, others, { types, facts });
  const apart = differencesOf(pairing, operations, idle, equivalent, { types: [], facts: order });
  if (!isRespelled)
    return { ...counted, isOwn: isOwnEdit(pairing, counted, args), setApart: apart };

  const operator = { name: OPERATOR_FACT, texts: both((side) => operations[side].operator.name) };
  const hasOneResult = operations.every(({ outputs }) => outputs.length === 1);
  const isKept = !isOwnEdit(pairing, counted, args);
  if (isKept && hasOneResult && settings?.reshapeAlike()) {
    return {
      ...counted,
      isOwn: false,
      setApart: { ...apart, attributes: [], rewired: [], facts: [operator] },
    };
  }
  // The new operator counts in any case, so what merely comes with it need not be listed.
  const isFused = pairing.fusions.has(operations[AFTER].id);
  const telling = differencesOf(
    pairing,
    operations,
    attributes.filter(
      ({ versions }) => !isUnset(operations, versions) && !settings?.isOfStorage(versions),
    ),
    others.filter(
      (each) =>
        !(isFused && !each.values.every(Boolean)) && !settings?.isOfStorage(spellingsOf(each)),
    ),
    { types, facts: [operator, ...facts] },
  );
  return { ...telling, isOwn: true, setApart: { ...apart, attributes: [], rewired: [] } };
}

/** Whether an argument is certain to have the effect that it had, wherever it comes from. */
export function isEquivalent(
  pairing: Pairing,
  operations: Both<Operation>,
  argument: Argument,
): boolean {
  if (Settings.of(pairing, operations)?.areEquivalent(spellingsOf(argument))) return true;
  const [before, after] = both((side) => {
    const value = argument.values[side];
    if (!value) return undefined;
    return isData(value)
      ? 'stored'
      : value.producer !== NONE && pairing.sides[side].isAuxiliary(value.producer);
  });
  // Stored integers are compared exactly elsewhere, and inference would round large ones.
  if (!before || !after || (before === 'stored' && after === 'stored')) return false;
  return haveEqualElements(pairing, argument.values);
}

function spellingsOf({ positions, values }: Argument): Spellings {
  return both((side) => (values[side] ? positions[side] : undefined));
}

/** Whether an attribute is only in one of two operators, and has its default there. */
function isUnset(operations: Both<Operation>, versions: AttributeChange['versions']): boolean {
  return (
    versions.includes(undefined) &&
    versions.every(
      (version, side) =>
        !version ||
        operations[side].operator.defaults.some(
          ({ name, value }) => name === version.name && isDeepStrictEqual(value, version.value),
        ),
    )
  );
}

/** An argument has changed if it has another source, or is a setting with another value. */
function isChanged(pairing: Pairing, operations: Both<Operation>, argument: Argument): boolean {
  const settings = settingsAt(pairing, operations, argument);
  if (settings) return !areEqualTensors(settings);
  if (isSameSource(pairing, argument.values)) return false;
  return !storedArgument(pairing, operations, argument)?.isExact;
}

/** Inputs that are stored settings are listed as the attributes that they amount to. */
function differencesOf(
  pairing: Pairing,
  operations: Both<Operation>,
  attributes: readonly AttributeChange[],
  args: readonly Argument[],
  rest: Pick<Differences, 'types' | 'facts'>,
): Differences {
  const settings = args.flatMap((argument) => {
    const tensors = settingsAt(pairing, operations, argument);
    return tensors ? tensorChange(nameOfArgument(operations, argument), tensors) : [];
  });
  const rewired = args.filter((argument) => !settingsAt(pairing, operations, argument));
  return { operations, attributes: [...attributes, ...settings], rewired, ...rest };
}

function orderOfOperands(operations: Both<Operation>, args: readonly Argument[]): Contrast[] {
  const swapped = args.filter(({ isSwapped }) => isSwapped);
  if (swapped.length === 0) return [];
  const texts = both((side) =>
    swapped.map(({ positions }) => inputName(operations[side], positions[side])).join(', '),
  );
  return [{ name: 'order of operands', texts }];
}

function isOwnEdit(pairing: Pairing, edit: Differences, args: readonly Argument[]): boolean {
  const { attributes, rewired, types, facts } = edit;
  const isPassedOn =
    rewired.length > 0 ||
    args.some(({ values: [before, after] }) => typesConflict(before?.type, after?.type)) ||
    // An argument that is stored, or is not typed in both files, may be the cause.
    args.some(({ values }) => values.some((value) => value && (!value.type || value.tensor)));
  return (
    attributes.length + facts.length > 0 ||
    rewired.some((argument) => !followsFromNeighbour(pairing, argument)) ||
    (types.length > 0 && !isPassedOn)
  );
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
