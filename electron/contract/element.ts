const ELEMENT_KINDS = [
  'model',
  'container',
  'graph',
  'group',
  'bundle',
  'operation',
  'value',
] as const;

export type ElementKind = (typeof ELEMENT_KINDS)[number];

/** A part of one open model, by a number that depends only on the model. Its structure path names it beyond that. */
export interface ElementRef {
  readonly kind: ElementKind;
  readonly id: number;
}

export const THE_MODEL: ElementRef = { kind: 'model', id: 0 };

/** An element as one number, for typed arrays and the keys of maps. */
export type ElementKey = number;

export function elementKey({ kind, id }: ElementRef): ElementKey {
  return id * ELEMENT_KINDS.length + ELEMENT_KINDS.indexOf(kind);
}

export function elementOfKey(key: ElementKey): ElementRef {
  const kinds = ELEMENT_KINDS.length;
  return { kind: ELEMENT_KINDS[key % kinds], id: Math.floor(key / kinds) };
}

export function sameElement(a: ElementRef | undefined, b: ElementRef | undefined): boolean {
  return a?.kind === b?.kind && a?.id === b?.id;
}
