// The differences as a list to step through, in which what was done in every layer stands once.
import type { ChangeKind } from '../../contract/changes-api';
import type { ElementRef } from '../../contract/element';
import { groupBy } from '../../model/group-by';
import type { Operation, OperationId } from '../../model/model';
import { componentsAmong } from '../../model/traversal';
import { followsFromNeighbour } from './arguments';
import { AFTER, BEFORE, both, type Both, type SideIndex } from './both';
import type { Comparison } from './comparison';
import type { Pairing } from './pairing';
import { contrastsOf, inOneLine, listOperators, retypingOf, sourceText } from './wording';

/** An element of one of the two models. */
export interface SidedElement {
  readonly side: SideIndex;
  readonly element: ElementRef;
}

export interface Change {
  readonly kind: ChangeKind;
  readonly title: string;
  readonly detail: string;
  readonly isOfWeights?: boolean;
  /** The elements that each occurrence of the change touches, the most telling first. */
  readonly occurrences: readonly (readonly SidedElement[])[];
}

interface Occurrence extends Omit<Change, 'occurrences'> {
  readonly places: readonly SidedElement[];
  /** Tells apart what reads the same and is not. */
  readonly role?: string;
}

const MAX_ITEMS = 8;

export function listChanges(comparison: Comparison): Change[] {
  if (!comparison.areRelated) return [];
  const occurrences = [
    ...splices(comparison),
    ...edits(comparison),
    ...redirections(comparison),
    ...weights(comparison),
  ];
  const groups = groupBy(occurrences, ({ kind, title, detail, role }) =>
    JSON.stringify([kind, title, detail, role]),
  );
  return [...groups.values()].map((alike) => {
    const [{ kind, title, detail, isOfWeights }] = alike;
    return { kind, title, detail, isOfWeights, occurrences: alike.map(({ places }) => places) };
  });
}

function placeOf(side: SideIndex, { id }: Operation): SidedElement {
  return { side, element: { kind: 'operation', id } };
}

/** Joined operations were added or removed together, and one such set may take another's place. */
function splices({ pairing, unpaired, edits }: Comparison): Occurrence[] {
  const components = both((side) => componentsOf(pairing, side, unpaired[side]));
  const outputs = pairing.outputs.map((ends) => pairing.sourcesOf(ends));
  const seams = [
    ...edits.flatMap(({ rewired }) => rewired.map(({ values }) => values)),
    ...outputs,
  ];

  const spliced: Both<readonly Operation[]>[] = [];
  const open = new Set(components.flatMap((each) => [...each.values()]));
  for (const values of seams) {
    const [old, now] = both((side) => components[side].get(values[side]?.producer ?? -1));
    if (!old || !now || !open.has(old) || !open.has(now)) continue;
    spliced.push([old, now]);
    open.delete(old);
    open.delete(now);
  }
  for (const component of open) {
    const isRemoved = components[BEFORE].get(component[0].id) === component;
    spliced.push(isRemoved ? [component, []] : [[], component]);
  }

  return spliced.map(([old, now]) => {
    const isReplaced = old.length > 0 && now.length > 0;
    return {
      kind: isReplaced ? 'replaced' : old.length > 0 ? 'removed' : 'added',
      title: [old, now].map(listOperators).filter(Boolean).join(' → '),
      detail: '',
      places: [
        ...constantsLast(now).map((each) => placeOf(AFTER, each)),
        ...constantsLast(old).map((each) => placeOf(BEFORE, each)),
      ],
    };
  });
}

function constantsLast(operations: readonly Operation[]): Operation[] {
  return operations.toSorted((a, b) => Number(!a.inputs.length) - Number(!b.inputs.length));
}

/** Maps each of these operations to its connected component among them, in the file's order. */
function componentsOf(
  pairing: Pairing,
  side: SideIndex,
  members: readonly Operation[],
): Map<OperationId, readonly Operation[]> {
  const { model, sources, readers } = pairing.sides[side];
  const { operations, values, graphs } = model;
  const neighboursOf = (id: OperationId): OperationId[] => {
    const { inputs, outputs, subgraphs, graph } = operations[id];
    const { users = [], tensor } = values[outputs[0]] ?? {};
    const constants = inputs.flatMap((input) => values[input] ?? []);
    return [
      ...sources.of(id),
      ...readers.of(id),
      // A constant that several share would join what has nothing else in common.
      ...constants.filter(({ users }) => users.length === 1).map(({ producer }) => producer),
      ...(tensor && users.length === 1 ? users : []),
      ...subgraphs.flatMap((inner) => graphs[inner].operations),
      graphs[graph].owner,
    ];
  };
  const ids = members.map(({ id }) => id);
  const components = componentsAmong(ids, neighboursOf).map((each) =>
    each.map((id) => operations[id]),
  );
  return new Map(components.flatMap((each) => each.map(({ id }) => [id, each] as const)));
}

function edits({ pairing, edits }: Comparison): Occurrence[] {
  const { operations, values } = pairing.model(AFTER);
  return edits
    .filter(({ isOwn }) => isOwn)
    .map((edit) => {
      const operation = edit.operations[AFTER];
      const result = values[operation.outputs[0]];
      const reader = result?.tensor && operations[result.users[0]];
      const rewired = edit.rewired.filter((each) => !followsFromNeighbour(pairing, each));
      const reason = { ...edit, rewired, types: edit.attributes.length > 0 ? [] : edit.types };
      return {
        kind: 'changed',
        title: operation.operator.name + (reader ? ` of ${reader.operator.name}` : ''),
        detail: contrastsOf(pairing, reason, MAX_ITEMS).map(inOneLine).join('; '),
        places: [placeOf(AFTER, operation)],
      };
    });
}

function redirections({ pairing, redirected }: Comparison): Occurrence[] {
  return redirected.map((ends) => ({
    kind: 'changed',
    title: 'Output',
    detail: inOneLine({
      name: 'from',
      texts: both((side) => sourceText(pairing, side, ends[side])),
    }),
    places: [{ side: AFTER, element: { kind: 'value', id: ends[AFTER].id } }],
  }));
}

function weights({ changedWeights, weights }: Comparison): Occurrence[] {
  const changed = changedWeights.map((pair): Occurrence => {
    const { values, readers, argument } = pair;
    const reader = readers[AFTER];
    const how = retypingOf(pair) ?? 'other values';
    const element = { kind: 'value', id: values[AFTER].id } as const;
    return {
      kind: 'changed',
      title: reader?.operator.name ?? withoutNumbers(values[AFTER].name),
      detail: reader && argument ? `${argument}: ${how}` : how,
      places: [reader ? placeOf(AFTER, reader) : { side: AFTER, element }],
      isOfWeights: true,
      role: reader && withoutNumbers(reader.name),
    };
  });
  const loose = both((side) =>
    weights.loose[side].map(({ id, name }): Occurrence => ({
      kind: side === BEFORE ? 'removed' : 'added',
      title: withoutNumbers(name),
      detail: '',
      places: [{ side, element: { kind: 'value', id } }],
    })),
  );
  return [...changed, ...loose.flat()];
}

/** `layers.*.norm` stands for that of any layer. */
function withoutNumbers(name: string): string {
  return name.replace(/(?<![a-z\d])\d+/gi, '*');
}
