// An operator's options as attributes: those of its table, and those in FlexBuffers.
import { sliceSource, type ByteSource } from '../../io/byte-source';
import { FlatCursor } from '../../io/flatbuffers/cursor';
import { endsLikeFlexBuffer, readFlexBuffer } from '../../io/flatbuffers/flexbuffer';
import type { FlexValue } from '../../io/flatbuffers/flexbuffer';
import { InputError } from '../../io/input-error';
import type { Attribute, AttributeValue } from '../../model/attribute';
import { formatFloat32 } from '../../model/tensor/format-values';
import { bytesTensor } from '../../model/tensor/tensor';
import { placed, type Extent } from './field-types';
import { OPTION_FIELDS, type OptionsTable } from './option-tables';
import type { OperatorEntry } from './tables';

/** Larger options are a compiled model or a vocabulary, and stay in the file as a weight does. */
const MAX_DECODED_BYTES = 1 << 16;

export function optionsOf({ options, options2 }: OperatorEntry): OptionsTable | undefined {
  return options ?? options2;
}

export class OptionReader {
  /** The cursor limits how often operators may refer to the same bytes. */
  private readonly cursor: FlatCursor;

  constructor(private readonly file: ByteSource) {
    this.cursor = new FlatCursor(file);
  }

  attributesOf(entry: OperatorEntry): Attribute[] {
    const custom = placed(entry.customOptions, entry.customOptionsOffset, entry.customOptionsSize);
    return [...this.builtin(optionsOf(entry)), ...this.schemaless('custom_options', custom, '')];
  }

  private builtin(options: OptionsTable | undefined): Attribute[] {
    if (!options) return [];
    const { kind, fields, error } = options;
    if (error) return [{ name: kind, value: { kind: 'unreadable', error } }];
    return (OPTION_FIELDS.get(kind) ?? []).flatMap(({ name, toAttribute }) => {
      const stored = fields?.[name];
      if (stored === undefined) return [];
      const isBytes = typeof stored === 'object' && 'offset' in stored;
      return isBytes ? this.schemaless(name, stored, name) : toAttribute(stored);
    });
  }

  /** The entries of a map go by their keys, under `prefix`. Anything else goes by `name`. */
  private schemaless(name: string, { offset, size }: Extent, prefix: string): Attribute[] {
    if (size === 0) return [];
    try {
      const source = sliceSource(this.file, offset, size);
      if (size > MAX_DECODED_BYTES) {
        const tensor = bytesTensor(name, source, 'with its operator');
        return [{ name, value: { kind: 'tensor', tensor } }];
      }
      // Some kernels take a C structure instead.
      const bytes = this.cursor.bytes(offset, size);
      const root = endsLikeFlexBuffer(bytes) ? readFlexBuffer(bytes) : bytes;
      return flattened(root instanceof Map ? prefix : name, root);
    } catch (error) {
      if (!(error instanceof InputError)) throw error;
      return [{ name, value: { kind: 'unreadable', error: error.message } }];
    }
  }
}

/** Flattens a map into attributes with paths for names, such as `anchors[0].size`. */
function flattened(name: string, item: FlexValue): Attribute[] {
  if (item instanceof Map) {
    return [...item].flatMap(([key, inner]) => flattened(name ? `${name}.${key}` : key, inner));
  }
  if (!Array.isArray(item)) return [{ name, value: scalarOf(item) }];
  const parts = item.map((inner, i) => flattened(`${name}[${i}]`, inner));
  const isPlain = parts.every((part, i) => part[0]?.name === `${name}[${i}]`);
  return isPlain ? [{ name, value: parts.map(([{ value }]) => value) }] : parts.flat();
}

function scalarOf(item: Exclude<FlexValue, FlexValue[] | Map<string, FlexValue>>): AttributeValue {
  if (item === null) return 'null';
  if (item instanceof Uint8Array) return { kind: 'bytes', bytes: item };
  return typeof item === 'object' ? Number(formatFloat32(item.float32)) : item;
}
