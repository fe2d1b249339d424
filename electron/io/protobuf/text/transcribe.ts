import type protobuf from 'protobufjs/light.js';
import { bufferSource } from '../../byte-source';
import { END, TextCursor, TextSyntaxError, characterClass } from '../../text-cursor';
import type { ProtobufSchema } from '../schema';
import type { OutlinedSource } from '../wire';
import { KeptFields } from './kept-fields';
import { fieldsBySpelling } from './names';
import { enumCopier, maybeQuoted, scalarCopier } from './scalars';
import type { ScalarCopier, ScalarType } from './scalars';
import { STEP_BYTES, type Step } from './step';
import type { Closer, Syntax } from './syntax';
import { Unknowns } from './unknowns';
import { WireWriter } from './wire-writer';

/** Reads what follows a field's name, and writes the field. */
type FieldCopier = () => void;

/** Puts protobuf text or JSON into binary form, so that one decoder serves all three. */
export class Transcriber {
  readonly unknowns = new Unknowns();
  private readonly cursor: TextCursor;
  private readonly wire: WireWriter;
  private readonly copiers = new Map<protobuf.Type, Map<string, FieldCopier>>();
  /** The unknown fields of the innermost open message that keeps them. */
  private kept: KeptFields | undefined;

  constructor(
    private readonly syntax: Syntax,
    private readonly schema: ProtobufSchema,
  ) {
    this.cursor = syntax.cursor;
    this.wire = new WireWriter(this.cursor);
  }

  transcribe(type: protobuf.Type): OutlinedSource {
    this.fields(type, this.syntax.openOutermost());
    if (this.cursor.next() !== END) throw this.cursor.unexpected('the end of the file');
    return this.wire.finish();
  }

  private fields(type: protobuf.Type, closer: Closer): void {
    const { syntax, kept: outer } = this;
    const copiers = this.copiersOf(type);
    const keeper = this.schema.keepingFieldOf(type);
    const kept = (this.kept = keeper ? new KeptFields(syntax) : outer);
    syntax.eachField(closer, (name) => {
      const copy = copiers.get(name);
      kept?.path.push(name);
      if (copy) {
        if (!syntax.takeNull()) copy();
      } else if (kept) {
        kept.takeValue();
      } else {
        this.unknowns.add('field', name, type.name, syntax.nameOffset);
        syntax.skipValue();
      }
      kept?.path.pop();
    });
    if (keeper) kept?.write(this.wire, keeper.id);
    this.kept = outer;
  }

  /** A message's copiers, by each spelling of each field's name. */
  private copiersOf(type: protobuf.Type): Map<string, FieldCopier> {
    let copiers = this.copiers.get(type);
    if (copiers) return copiers;
    this.copiers.set(type, (copiers = new Map<string, FieldCopier>()));
    for (const [name, field] of fieldsBySpelling(type))
      copiers.set(name, this.copierOf(field, name));
    return copiers;
  }

  private copierOf(field: protobuf.Field, name: string): FieldCopier {
    const { syntax, wire } = this;
    const type = this.schema.messageTypeOf(field);
    const isBulk = this.schema.isBulk(field);
    const isList = field.repeated || field.map;
    let copyOne: FieldCopier;
    if (type) {
      copyOne = () => this.message(field.id, type);
    } else if (field.type === 'string') {
      copyOne = () => wire.field(field.id, syntax.strings.open(), isBulk);
    } else if (field.type === 'bytes') {
      copyOne = () => wire.field(field.id, syntax.openBytes(), isBulk);
    } else {
      const scalar = this.scalarOf(field);
      if (!isList) return () => this.scalarOrKept(field.id, scalar);
      const run = numberRun(syntax, name, scalar);
      return () => wire.field(field.id, run, isBulk);
    }
    if (!isList) return copyOne;
    const copyList = (): void => syntax.eachItem(copyOne);
    if (!type || syntax.encoding !== 'json' || !isMapEntry(type)) return copyList;
    return () => (this.cursor.take('{') ? this.jsonMap(field.id, type) : copyList());
  }

  private message(number: number, type: protobuf.Type): void {
    const closer = this.syntax.openMessage();
    if (!closer) throw this.cursor.unexpected('“{”');
    this.wire.begin(number);
    this.fields(type, closer);
    this.wire.end();
  }

  private scalarOf(field: protobuf.Field): ScalarCopier {
    const { cursor } = this;
    const names = this.schema.enumOf(field);
    const bare = names
      ? enumCopier(cursor, names.values, (name, offset) =>
          this.kept
            ? this.kept.add('word', name)
            : this.unknowns.add('value', name, names.name, offset),
        )
      : scalarCopier(cursor, field.type as ScalarType);
    return this.syntax.encoding === 'json' ? maybeQuoted(cursor, bare) : bare;
  }

  /** Where unknown fields are kept, so is a value of another type than the schema's. */
  private scalarOrKept(number: number, scalar: ScalarCopier): void {
    const { cursor, kept, wire } = this;
    if (!kept) return this.scalar(number, scalar);
    const [offset, length] = [cursor.offset, wire.out.length];
    try {
      this.scalar(number, scalar);
    } catch (error) {
      if (!(error instanceof TextSyntaxError)) throw error;
      cursor.seek(offset);
      wire.out.length = length;
      kept.takeValue();
    }
  }

  private scalar(number: number, scalar: ScalarCopier): void {
    const { out } = this.wire;
    const start = out.length;
    this.wire.tag(number, scalar.wireType);
    const afterTag = out.length;
    scalar.copy(out);
    if (out.length === afterTag) out.length = start;
  }

  private jsonMap(number: number, entry: protobuf.Type): void {
    const copyValue = this.copiersOf(entry).get('value');
    this.syntax.eachField('}', (key) => {
      this.wire.begin(number);
      this.mapKey(entry.fields.key, key);
      if (!this.syntax.takeNull()) copyValue?.();
      this.wire.end();
    });
  }

  private mapKey({ id, type }: protobuf.Field, key: string): void {
    const bytes = Buffer.from(key);
    if (type === 'string' || type === 'bytes') {
      return this.wire.field(id, (out) => void out.append(bytes), false);
    }
    const cursor = new TextCursor(bufferSource(bytes));
    try {
      this.scalar(id, scalarCopier(cursor, type as ScalarType));
      if (cursor.next() === END) return;
    } catch (error) {
      if (!(error instanceof TextSyntaxError)) throw error;
    }
    throw this.cursor.unexpected(`a key of the type ${type}`, this.syntax.nameOffset);
  }
}

/** A schema may declare a map as the list of its entries, to keep their order. */
function isMapEntry({ fieldsArray, fieldsById }: protobuf.Type): boolean {
  return (
    fieldsArray.length === 2 && fieldsById[1]?.name === 'key' && fieldsById[2]?.name === 'value'
  );
}

const MAX_GAP_LENGTH = 128;
const NUMBER_START = characterClass(/[\d"-]/);

/** Packs all the numbers of a field that follow one another, in lists or each with its name. */
function numberRun(syntax: Syntax, name: string, scalar: ScalarCopier): Step {
  const { cursor } = syntax;
  const part =
    (startsInList: boolean): Step =>
    (out) => {
      const full = out.length + STEP_BYTES;
      let isInList = startsInList;
      let gap: Buffer | undefined;
      while (out.length < full) {
        const list = isInList ? 'items' : syntax.openList();
        if (list !== 'empty') scalar.copy(out);
        const isAlike = isInList === (list !== undefined);
        // A printer puts the same text between all numbers, and comparing is quicker than parsing.
        if (gap && isAlike) while (out.length < full && takeGap(cursor, gap)) scalar.copy(out);

        const gapStart = cursor.offset;
        isInList = list === 'items' && syntax.hasNextItem();
        if (!isInList && !syntax.takeRepeat(name)) return undefined;
        gap = isInList === (list !== undefined) ? gapSince(cursor, gapStart) : undefined;
      }
      return isInList ? inList : afterName;
    };
  const inList = part(true);
  const afterName = part(false);
  return afterName;
}

/** The text from `start` to the next token, if it is short and in the window. */
function gapSince(cursor: TextCursor, start: number): Buffer | undefined {
  cursor.next();
  const length = cursor.offset - start;
  const isAtHand = length <= MAX_GAP_LENGTH && length <= cursor.at;
  return isAtHand ? cursor.bytes.subarray(cursor.at - length, cursor.at) : undefined;
}

/** Takes `gap` if it is next, and a number follows it. */
function takeGap(cursor: TextCursor, gap: Buffer): boolean {
  const { bytes, at } = cursor;
  const { length } = gap;
  if (at + length >= bytes.length) return false;
  for (let i = 0; i < length; i++) if (bytes[at + i] !== gap[i]) return false;
  if (NUMBER_START[bytes[at + length]] !== 1) return false;
  cursor.at += length;
  return true;
}
