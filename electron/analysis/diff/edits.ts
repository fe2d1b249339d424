// How an operation that both models have differs between them.
import { isDeepStrictEqual } from 'node:util';
import { attributeValue } from '../../model/attribute';
import { partition } from '../../model/group-by';
import { inputName, type Operation } from '../../model/model';
import { typesConflict } from '../../model/value-type';
import { areRespelled, followsFromNeighbour, isSameSource, nameOfArgument } from './arguments';
import type { Argument } from './arguments';
import {
  areEqualTensors,
  attributeChanges,
  tensorChange,
  type AttributeChange,
} from './attributes';
import { AFTER, both, type Both } from './both';
import { isEquivalentArgument, isEquivalentAttribute, spellingsOf } from './equivalence';
import { otherFacts, propertyChanges, typeChanges, type TypeChange } from './facts';
import type { Pairing } from './pairing';
import type { Contrast } from './properties';
import { Settings } from './settings';
import { settingsAt, storedArgument } from './stored-arguments';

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
  args: readonly Argument[],
): Edit | undefined {
  const stated = attributeChanges(pairing, operations);
  const changed = args.filter((argument) => isChanged(pairing, operations, argument));
  const types = typeChanges(pairing, operations);
  const facts = [...otherFacts(pairing, operations), ...propertyChanges(pairing, operations, args)];
  const order = orderOfOperands(operations, args);
  const count = stated.length + changed.length + types.length + facts.length + order.length;
  if (count === 0 && !areRespelled(operations)) return undefined;

  const [idle, attributes] = partition(stated, (each) =>
    isEquivalentAttribute(pairing, operations, args, each),
  );
  const settings = changed.length > 0 ? Settings.of(pairing, operations) : undefined;
  const [equivalent, others] = partition(changed, (each) =>
    isEquivalentArgument(pairing, settings, each),
  );
  const counted = differencesOf(pairing, operations, attributes, others, { types, facts });
  const setApart = differencesOf(pairing, operations, idle, equivalent, {
    types: [],
    facts: order,
  });
  const edit = { ...counted, isOwn: isOwnEdit(pairing, counted, args), setApart };
  return areRespelled(operations) ? withOtherOperator(pairing, edit) : edit;
}

/** Another operator counts, unless it computes the same. What merely comes with it is not listed. */
function withOtherOperator(pairing: Pairing, edit: Edit): Edit {
  const { operations } = edit;
  const operator = { name: OPERATOR_FACT, texts: both((side) => operations[side].operator.name) };
  const settings = Settings.of(pairing, operations);
  const setApart = { ...edit.setApart, attributes: [], rewired: [] };
  if (!edit.isOwn && settings?.reshapeAlike()) {
    return { ...edit, setApart: { ...setApart, facts: [operator] } };
  }

  if (settings?.areSynonymous() && edit.rewired.length === 0 && edit.facts.length === 0) {
    return { ...edit, attributes: [], isOwn: false, setApart: { ...setApart, facts: [operator] } };
  }

  const isFused = pairing.fusions.has(operations[AFTER].id);
  const attributes = edit.attributes.filter(
    (change) => !isUnset(operations, change) && !settings?.isOfStorage(change.versions),
  );
  const rewired = edit.rewired.filter((argument) => {
    const isFusedPart = isFused && argument.values.includes(undefined);
    return !isFusedPart && !settings?.isOfStorage(spellingsOf(argument));
  });
  return { ...edit, attributes, rewired, facts: [operator, ...edit.facts], isOwn: true, setApart };
}

/** Whether an attribute is only in one of two operators, and has its default there. */
function isUnset(operations: Both<Operation>, { name, versions }: AttributeChange): boolean {
  const isDefault = versions.some(
    (version, side) =>
      version &&
      isDeepStrictEqual(version.value, attributeValue(operations[side].operator.defaults, name)),
  );
  return isDefault && versions.includes(undefined);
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
