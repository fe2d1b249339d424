import type { ElementRef } from './element';
import type { OperatorKind } from './operator-kind';

/** A range of a list that may be too long to send whole. */
export interface Page<Row> {
  readonly total: number;
  readonly rows: readonly Row[];
}

export interface Range {
  readonly start: number;
  readonly count: number;
}

export interface Sorting<Column extends string> {
  readonly column: Column;
  readonly isDescending: boolean;
}

/** How an element appears in a list. */
export interface Entry {
  readonly element: ElementRef;
  readonly label: string;
  /** The file's name for it, where the label says what it is. */
  readonly name?: string;
  /** An operation's module, which a row keeps where it has no room for the name. */
  readonly module?: string;
  /** The format's word for this kind of element, where that helps. */
  readonly tag?: string;
  /** The element's operator, type or size. */
  readonly note: string;
  readonly tint?: OperatorKind;
}

export function indexesOf(column: Uint8Array | Int32Array | Float64Array, value: number): number[] {
  const found: number[] = [];
  for (let at = column.indexOf(value); at >= 0; at = column.indexOf(value, at + 1)) found.push(at);
  return found;
}

/** An entry where there is room for one name only, as in a breadcrumb. */
export function shortLabelOf({ label, name }: Pick<Entry, 'label' | 'name'>): string {
  return name ?? label;
}

/** `dtype` and `shape` are a tensor's. `type` is the whole type as text, also of a sequence or a map. */
export interface TypedName {
  readonly name: string;
  readonly dtype: string | null;
  readonly shape: readonly (number | bigint | string | null)[] | null;
  readonly type: string;
}
