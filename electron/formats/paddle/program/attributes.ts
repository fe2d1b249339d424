import type { DecodingNotes } from '../../../io/protobuf/decode';
import { exactInteger } from '../../../io/protobuf/numbers';
import type { Attribute, AttributeValue } from '../../../model/attribute';
import { memoized } from '../../../model/memoize';
import type { Operation } from '../../../model/model';
import { TRACEBACK, type Annotated, type Annotator } from '../annotations';
import { elementTypeOf } from '../element-types';
import { AttrType, type Attr, type OpDesc, type Scalar } from './messages';

/** A list of shared attributes, and the lists that are one longer. */
interface AttributeList {
  annotated?: Annotated;
  longer?: Map<Attr, AttributeList>;
}

/** Operations whose attributes are the same, tracebacks aside, share what is read from them. */
export class AttributeReader {
  private readonly empty: AttributeList = {};
  private readonly attribute = memoized((attr: Attr) => this.readAttribute(attr));

  constructor(
    private readonly notes: DecodingNotes,
    private readonly annotator: Annotator,
  ) {}

  read({ attrs }: OpDesc): Annotated {
    let list = this.empty;
    for (const attr of attrs ?? []) {
      if (!isListed(attr)) continue;
      list.longer ??= new Map();
      let next = list.longer.get(attr);
      if (!next) list.longer.set(attr, (next = {}));
      list = next;
    }
    // The file has them in the order of a hash table.
    return (list.annotated ??= this.annotator.annotate(
      (attrs ?? [])
        .filter(isListed)
        .map(this.attribute)
        .sort((a, b) => (a.name < b.name ? -1 : 1)),
    ));
  }

  tracebackOf({ attrs }: OpDesc): Operation['readDefinedAt'] {
    const attr = attrs?.find(({ name }) => name === TRACEBACK);
    return attr ? tracebackReader(this.notes, attr) : undefined;
  }

  private readAttribute(attr: Attr): Attribute {
    const name = attr.name ?? '';
    const error = this.notes.damage(attr);
    const value: AttributeValue = error ? { kind: 'unreadable', error } : valueOf(attr, this.notes);
    const isType = name.endsWith('dtype') && typeof value === 'number';
    return {
      name,
      value,
      isFloat32: attr.type === AttrType.FLOAT || attr.type === AttrType.FLOATS,
      meaning: isType ? elementTypeOf(value) : undefined,
    };
  }
}

/** The blocks that an operation runs, each with the name of the attribute that gives it. */
export function subBlocksOf({ attrs }: OpDesc): [name: string, index: number][] {
  const blocks: [string, number][] = [];
  for (const attr of attrs ?? []) {
    if (attr.type === AttrType.BLOCK) blocks.push([attr.name ?? '', attr.blockIdx ?? 0]);
    if (attr.type !== AttrType.BLOCKS) continue;
    attr.blocksIdx?.forEach((index, i) => blocks.push([`${attr.name}[${i}]`, index]));
  }
  return blocks;
}

function isListed({ name, type }: Attr): boolean {
  return name !== TRACEBACK && type !== AttrType.BLOCK && type !== AttrType.BLOCKS;
}

function tracebackReader(notes: DecodingNotes, attr: Attr): () => string | undefined {
  return () => stringsOf(attr, notes).join('\n') || undefined;
}

function stringsOf(attr: Attr, notes: DecodingNotes): string[] {
  return (notes.skipped(attr, 'strings')?.decode() ?? attr).strings ?? [];
}

function valueOf(attr: Attr, notes: DecodingNotes): AttributeValue {
  switch (attr.type) {
    case AttrType.INT:
      return attr.i ?? 0;
    case AttrType.LONG:
      return attr.l ? exactInteger(attr.l) : 0;
    case AttrType.FLOAT:
      return attr.f ?? 0;
    case AttrType.FLOAT64:
      return attr.float64 ?? 0;
    case AttrType.BOOLEAN:
      return attr.b ?? false;
    case AttrType.STRING:
      return attr.s ?? '';
    case AttrType.VAR:
      return attr.varName ?? '';
    case AttrType.SCALAR:
      return scalarOf(attr.scalar ?? {});
    case AttrType.INTS:
      return attr.ints ?? [];
    case AttrType.LONGS:
      return attr.longs?.map(exactInteger) ?? [];
    case AttrType.FLOATS:
      return attr.floats ?? [];
    case AttrType.FLOAT64S:
      return attr.float64s ?? [];
    case AttrType.BOOLEANS:
      return attr.bools ?? [];
    case AttrType.STRINGS:
      return stringsOf(attr, notes);
    case AttrType.VARS:
      return attr.varsName ?? [];
    case AttrType.SCALARS:
      return attr.scalars?.map(scalarOf) ?? [];
    default:
      return { kind: 'unreadable', error: 'its type is unknown' };
  }
}

function scalarOf({ b, i, r, c }: Scalar): AttributeValue {
  if (!c) return i ? exactInteger(i) : (r ?? b ?? 0);
  const imaginary = c.i ?? 0;
  return `${c.r ?? 0}${imaginary < 0 ? '' : '+'}${imaginary}i`;
}
