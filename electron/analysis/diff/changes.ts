// The differences as a list to step through, in which what was done in every layer stands once.
import type { ChangeKind } from '../../contract/changes-api';
import type { ElementRef } from '../../contract/element';
import { groupBy } from '../../model/group-by';
import type { Operation, OperationId } from '../../model/model';
import { componentsAmong } from '../../model/traversal';
import { areRespelled, followsFromNeighbour } from './arguments';
import { AFTER, BEFORE, both, type Both, type SideIndex } from './both';
import type { Comparison } from './comparison';
import { contrastsOf, inOneLine, kindOfSource, sourceText } from './contrasts';
import { OPERATOR_FACT } from './edits';
import type { Pairing } from './pairing';
import { listOperators, retypingOf } from './wording';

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
  /** The detail without the names in it, which differ from layer to layer. */
  readonly gist?: string;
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
  const groups = groupBy(occurrences, ({ kind, title, detail, gist, role }) =>
    JSON.stringify([kind, title, gist ?? detail, role]),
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
  const components = both((side) => {
    const fused = new Set([...pairing.fusions.values()].flatMap((parts) => parts[side]));
    return componentsOf(
      pairing,
      side,
      unpaired[side].filter((each) => !fused.has(each)),
    );
  });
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
      const isRespelled = areRespelled(edit.operations);
      const types = isRespelled || edit.attributes.length > 0 ? [] : edit.types;
      const facts = edit.facts.filter(({ name }) => name !== OPERATOR_FACT);
      const [detail, gist] = [sourceText, kindOfSource].map((describeSource) =>
        contrastsOf(pairing, { ...edit, rewired, types, facts }, MAX_ITEMS, describeSource)
          .map(inOneLine)
          .join('; '),
      );
      if (isRespelled) return { ...replacement(pairing, edit.operations), detail, gist };
      const title = operation.operator.name + (reader ? ` of ${reader.operator.name}` : '');
      return { kind: 'changed', title, detail, gist, places: [placeOf(AFTER, operation)] };
    });
}

/** A pair of different operators, with what is fused into either. */
function replacement(
  { fusions }: Pairing,
  operations: Both<Operation>,
): Omit<Occurrence, 'detail'> {
  const parts = both((side) => [
    operations[side],
    ...(fusions.get(operations[AFTER].id)?.[side] ?? []),
  ]);
  return {
    kind: 'replaced',
    title: parts.map((each) => listOperators(each.toSorted((a, b) => a.id - b.id))).join(' → '),
    places: ([AFTER, BEFORE] as const).flatMap((side) =>
      parts[side].map((each) => placeOf(side, each)),
    ),
  };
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

function weights({ pairing, changedWeights, weights }: Comparison): Occurrence[] {
  const changed = changedWeights.map((pair): Occurrence => {
    const { values, readers, argument } = pair;
    const reader = readers[AFTER];
    const retyping = retypingOf(pairing, pair);
    const how = retyping ?? 'other values';
    const element = { kind: 'value', id: values[AFTER].id } as const;
    return {
      kind: 'changed',
      title: reader?.operator.name ?? withoutNumbers(values[AFTER].name),
      detail: reader && argument ? `${argument}: ${how}` : how,
      places: [reader ? placeOf(AFTER, reader) : { side: AFTER, element }],
      isOfWeights: true,
      role: retyping ?? (reader && withoutNumbers(reader.name)),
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
