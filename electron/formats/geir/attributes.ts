import { isUtf8 } from 'node:buffer';
import { exactInteger } from '../../io/protobuf/numbers';
import type { Attribute, AttributeValue } from '../../model/attribute';
import type { ElementType } from '../../model/element-type';
import { bytesTensor } from '../../model/tensor/tensor';
import { byOperator } from '../../semantics/mapping';
import { textOf, type AttrDef, type AttrEntry, type ListValue } from './messages';
import type { TensorDef, TensorDescriptor } from './messages';
import type { TensorReader } from './tensors';
import { readType } from './types';

export class AttributeReader {
  constructor(private readonly tensors: TensorReader) {}

  /** Reads a map's attributes sorted by name, without graphs, and with nested maps spread out. */
  read(entries: readonly AttrEntry[], operator = ''): Attribute[] {
    const attributes: Attribute[] = [];
    for (const entry of entries) this.add(attributes, entry.key ?? '', entry, operator);
    return attributes.sort((a, b) => (a.name < b.name ? -1 : Number(a.name > b.name)));
  }

  private add(attributes: Attribute[], name: string, entry: AttrEntry, operator: string): void {
    const error = this.tensors.contents.notes.damage(entry);
    const { g, func, list } = entry.value ?? {};
    if (error) {
      attributes.push({ name, value: { kind: 'unreadable', error } });
    } else if (func?.attr?.length) {
      for (const inner of func.attr) this.add(attributes, `${name}.${inner.key}`, inner, '');
    } else if (list?.na?.length) {
      list.na.forEach((each, i) =>
        this.add(attributes, `${name}[${i}]`, { value: { func: each } }, ''),
      );
    } else if (!g && !list?.g?.length) {
      attributes.push(this.attributeOf(name, entry.value ?? {}, operator));
    }
  }

  private attributeOf(name: string, attr: AttrDef, operator: string): Attribute {
    const { i, dt, f, list, listListFloat } = attr;
    const integer = i ?? dt;
    if (integer) {
      const codes = dt ? ELEMENT_TYPE_CODES : codesFor(operator, name);
      return { name, value: exactInteger(integer), meaning: codes?.[integer.toNumber()] };
    }
    const isFloat32 = f != null || Boolean(list?.f?.length || listListFloat);
    return { name, value: this.valueOf(name, attr), isFloat32 };
  }

  private valueOf(name: string, attr: AttrDef): AttributeValue {
    if (attr.list) return this.itemsOf(name, attr.list);
    const text = attr.s ?? attr.expression;
    if (text) return textOrBytes(text);
    if (attr.t) return this.tensorOrType(name, attr.t);
    if (attr.td) return typeValue(attr.td);
    if (attr.listListInt) {
      return (attr.listListInt.listListI ?? []).map(({ listI }) => (listI ?? []).map(exactInteger));
    }
    if (attr.listListFloat)
      return (attr.listListFloat.listListF ?? []).map(({ listF }) => listF ?? []);
    return attr.f ?? attr.b ?? attr.func?.name ?? this.blobOf(name, attr) ?? '';
  }

  /** A list's stated type may be missing, so this goes by the field that is filled. */
  private itemsOf(name: string, { i, s, f, b, bt, td, t, dt }: ListValue): AttributeValue[] {
    if (i?.length) return i.map(exactInteger);
    if (s?.length) return s.map(textOrBytes);
    if (f?.length) return f;
    if (b?.length) return b;
    if (bt?.length) return bt.map((bytes) => ({ kind: 'bytes', bytes }));
    if (td?.length) return td.map(typeValue);
    if (t?.length) return t.map((tensor) => this.tensorOrType(name, tensor));
    return (dt ?? []).map((code) => ELEMENT_TYPE_CODES[code.toNumber()] ?? exactInteger(code));
  }

  private tensorOrType(name: string, definition: TensorDef): AttributeValue {
    const tensor = this.tensors.read(name, definition);
    return tensor ? { kind: 'tensor', tensor } : typeValue(definition.desc);
  }

  /** A large one, such as a compiled kernel, stays in the file. */
  private blobOf(name: string, attr: AttrDef): AttributeValue | undefined {
    const payload = this.tensors.contents.notes.skipped(attr, 'bt')?.payload;
    if (!payload) return attr.bt ? { kind: 'bytes', bytes: attr.bt } : undefined;
    return { kind: 'tensor', tensor: bytesTensor(name, payload, 'in the graph') };
  }
}

function textOrBytes(bytes: Uint8Array): AttributeValue {
  return isUtf8(bytes) && !bytes.includes(0) ? textOf(bytes) : { kind: 'bytes', bytes };
}

function typeValue(descriptor: TensorDescriptor | null | undefined): AttributeValue {
  return { kind: 'type', type: readType(descriptor) };
}

// The names of the numbers in some attributes.

type Codes = Partial<Record<number, string>>;

/** Attributes number the element types differently from descriptors. */
export const ELEMENT_TYPE_CODES: Partial<Record<number, ElementType>> = {
  0: 'float32',
  1: 'float16',
  2: 'int8',
  3: 'int32',
  4: 'uint8',
  6: 'int16',
  7: 'uint16',
  8: 'uint32',
  9: 'int64',
  10: 'uint64',
  11: 'float64',
  12: 'bool',
  13: 'string',
  16: 'complex64',
  17: 'complex128',
  27: 'bfloat16',
};

const NAMES_OF_TYPES = new Set([
  'dtype',
  'src_dtype',
  'dst_dtype',
  'dst_type',
  'data_type',
  'out_type',
]);

const MODES = byOperator<Codes>({
  Activation: ['sigmoid', 'relu', 'tanh', 'clipped relu', 'elu'],
  Eltwise: ['product', 'sum', 'max'],
  'Pooling PoolingD': ['max', 'average'],
});

function codesFor(operator: string, attribute: string): Codes | undefined {
  if (attribute === 'mode') return MODES.get(operator);
  return NAMES_OF_TYPES.has(attribute) ? ELEMENT_TYPE_CODES : undefined;
}
