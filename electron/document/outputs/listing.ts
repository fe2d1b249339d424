import type { ElementRef } from '../../contract/element';
import type { TypedName } from '../../contract/lists';
import { csvTable } from '../../export/csv';
import type { InferredTypes } from '../../model/typing';
import { formatType, type ValueType } from '../../model/value-type';
import type { Paths } from '../paths';

/** An operation, a value or a block's group, in a list that leaves the app. */
export interface Listed {
  readonly name: string;
  /** Null for all but an operation. */
  readonly operator: string | null;
  readonly path: string;
  readonly kind: 'operation' | 'weight' | 'value' | 'group';
  /** Null for an operation or a group, and where the file does not say. */
  readonly type: string | null;
}

export function listed(paths: Paths, element: ElementRef, inferred: InferredTypes): Listed {
  const { operations, values } = paths.hierarchy.model;
  const path = paths.textOf(element);
  if (element.kind === 'operation') {
    const { name, operator } = operations[element.id];
    return { name, operator: operator.name, path, kind: 'operation', type: null };
  }
  if (element.kind === 'group')
    return {
      name: paths.hierarchy.nameOf(element),
      operator: null,
      path,
      kind: 'group',
      type: null,
    };
  const value = values[element.id];
  const { name, origin } = value;
  const type = inferred[value.id] ?? value.type;
  const kind = origin === 'weight' ? 'weight' : 'value';
  return { name, operator: null, path, kind, type: type ? formatType(type) : null };
}

export function listingAsCsv(listing: readonly Listed[]): string {
  return csvTable([
    ['Name', 'Kind', 'Operator', 'Type', 'Path'],
    ...listing.map(({ name, kind, operator, type, path }) => [name, kind, operator, type, path]),
  ]);
}

/** One on each line. A group, and what has no name, goes by its path. */
export function listingAsNames(listing: readonly Listed[]): string {
  return listing.map(({ name, path, kind }) => (kind !== 'group' && name) || path).join('\n');
}

export function typedName(name: string, type: ValueType | undefined): TypedName {
  const tensor = type?.kind === 'tensor' ? type : undefined;
  return {
    name,
    dtype: tensor?.elementType ?? null,
    shape: tensor?.shape ?? null,
    type: formatType(type),
  };
}
