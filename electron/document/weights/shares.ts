import type { ValueWithData } from '../../analysis/weights/stored';
import { THE_MODEL, elementKey, type ElementKey, type ElementRef } from '../../contract/element';
import { shortLabelOf } from '../../contract/lists';
import type { ByteMap, ByteShare } from '../../contract/weights-api';
import { counted } from '../../contract/wording';
import type { Hierarchy } from '../../hierarchy/hierarchy';
import { entryInGroupOf } from '../panels/entries';

interface Part {
  readonly element: ElementRef;
  readonly parent: Part | undefined;
  readonly parts: Part[];
  bytes: number;
}

/** A treemap shows this many levels, and no tile under this share of the whole. */
const DEPTH = 3;
const MIN_SHARE = 1 / 2000;

/** The bytes of a model's weights, each in the groups around the operation that first reads it. */
export class Shares {
  private readonly parts = new Map<ElementKey, Part>();

  constructor(
    private readonly hierarchy: Hierarchy,
    bytes: ReadonlyMap<ValueWithData, number | null>,
    private readonly modelName: string,
  ) {
    const root = this.partOf(THE_MODEL, undefined);
    for (const [value, size] of bytes) {
      let part: Part | undefined = root;
      for (const element of this.lineageOf(value)) part = this.partOf(element, part);
      for (; part; part = part.parent) part.bytes += size ?? 0;
    }
  }

  holds(element: ElementRef, { id }: ValueWithData): boolean {
    const wanted = this.parts.get(elementKey(element));
    let part = this.parts.get(elementKey({ kind: 'value', id }));
    while (part && part !== wanted) part = part.parent;
    return part !== undefined;
  }

  mapOf(element: ElementRef): ByteMap {
    const top = this.parts.get(elementKey(element)) ?? this.partOf(THE_MODEL, undefined);
    const trail: Part[] = [top];
    for (let part = top.parent; part; part = part.parent) {
      const isPassedThrough = part.parent && sizeable(part.parent).length === 1;
      if (!isPassedThrough) trail.unshift(part);
    }
    return {
      ...this.shareOf(top, DEPTH, top.bytes * MIN_SHARE),
      trail: trail.map((part) => ({ element: part.element, label: this.labelOf(part) })),
    };
  }

  /** A level that holds one thing only would waste a frame, so that thing's parts take its place. */
  private shareOf(part: Part, depth: number, smallest: number): ByteShare {
    let inside = sizeable(part);
    while (inside.length === 1 && inside[0].parts.length > 0) inside = sizeable(inside[0]);
    const share = { element: part.element, label: this.labelOf(part), bytes: part.bytes };
    if (depth === 0) return { ...share, isGroup: inside.length > 0, parts: [] };

    const parts = inside
      .filter(({ bytes }) => bytes >= smallest)
      .sort((a, b) => b.bytes - a.bytes)
      .map((each) => this.shareOf(each, depth - 1, smallest));
    const bytes = parts.reduce((rest, each) => rest - each.bytes, part.bytes);
    if (parts.length < inside.length) {
      const label = counted(inside.length - parts.length, 'smaller part');
      parts.push({ element: null, label, bytes, isGroup: false, parts: [] });
    }
    return { ...share, isGroup: inside.length > 0, parts };
  }

  private labelOf({ element }: Part): string {
    return element.kind === 'model'
      ? this.modelName
      : shortLabelOf(entryInGroupOf(this.hierarchy, element));
  }

  private lineageOf({ id, users }: ValueWithData): ElementRef[] {
    const self: ElementRef = { kind: 'value', id };
    const beside: ElementRef = users.length > 0 ? { kind: 'operation', id: users[0] } : self;
    return this.hierarchy.lineageOf(beside).with(-1, self);
  }

  private partOf(element: ElementRef, parent: Part | undefined): Part {
    let part = this.parts.get(elementKey(element));
    if (!part) {
      part = { element, parent, parts: [], bytes: 0 };
      this.parts.set(elementKey(element), part);
      parent?.parts.push(part);
    }
    return part;
  }
}

function sizeable({ parts }: Part): Part[] {
  return parts.filter(({ bytes }) => bytes > 0);
}
