// Interprets the opcodes of Python's pickle protocols 0 to 5. Nothing is imported and nothing is
// called. The libraries for this want the whole file in a buffer, and refuse classes they do not know.
import { formatCount } from '../../contract/wording';
import { sliceSource, type ByteSource } from '../byte-source';
import { InputError, endsEarly } from '../input-error';
import { checkLimit } from '../limits';
import { Bytes, Call, Dictionary, Global, Persistent, Sequence } from './values';
import type { Entry, Pickled } from './values';

const WINDOW_BYTES = 1 << 16;
const NEWLINE = 0x0a;
const STOP = 0x2e;
/** Longer integers, such as a packed random state, are kept as their bytes. */
const MAX_INTEGER_BYTES = 256;

/** Python 3 reads these modules of Python 2 under their new names. */
const RENAMED_MODULES = new Map([
  ['__builtin__', 'builtins'],
  ['copy_reg', 'copyreg'],
]);

/** Reads the pickles that follow each other in a source. */
export class Unpickler {
  /** Where the next pickle, or whatever follows the last, starts. */
  offset = 0;
  /** The persistent references in the pickles so far. */
  readonly references: Persistent[] = [];
  private window: Buffer = Buffer.alloc(0);
  private windowStart = 0;
  private stack: Pickled[] = [];
  /** The stacks that marks have set aside. */
  private marked: Pickled[][] = [];
  /** Keys count up from 0, and a list is much faster for them than a map. */
  private memo: (Pickled | undefined)[] = [];
  private memoCount = 0;

  /** `globals` gains each name that Python would import, even from a pickle that then breaks off. */
  constructor(
    private readonly source: ByteSource,
    private readonly globals = new Set<string>(),
  ) {}

  next(): Pickled {
    [this.stack, this.marked, this.memo, this.memoCount] = [[], [], [], 0];
    for (let count = 1; ; count++) {
      checkLimit('pickleOpcodes', count);
      const opcode = this.unsigned(1);
      if (opcode === STOP) return this.pop();
      const made = this.step(opcode);
      if (made !== undefined) this.stack.push(made);
    }
  }

  /** Gives the value that an opcode pushes, if any. The comments are the names in `pickletools`. */
  // prettier-ignore
  private step(opcode: number): Pickled | undefined {
    switch (opcode) {
      case 0x80: return void this.take(1); // PROTO
      case 0x95: return void this.take(8); // FRAME
      case 0x28: return this.mark(); // MARK
      case 0x30: return void (this.stack.length > 0 ? this.pop() : this.popMarked()); // POP
      case 0x31: return void this.popMarked(); // POP_MARK
      case 0x32: return this.top(); // DUP

      case 0x70: return this.remember(Number(this.line())); // PUT
      case 0x71: return this.remember(this.unsigned(1)); // BINPUT
      case 0x72: return this.remember(this.unsigned(4)); // LONG_BINPUT
      case 0x94: return this.remember(this.memoCount); // MEMOIZE
      case 0x67: return this.recall(Number(this.line())); // GET
      case 0x68: return this.recall(this.unsigned(1)); // BINGET
      case 0x6a: return this.recall(this.unsigned(4)); // LONG_BINGET

      case 0x4e: return null; // NONE
      case 0x88: return true; // NEWTRUE
      case 0x89: return false; // NEWFALSE
      case 0x49: case 0x4c: case 0x46: return numberInText(this.line()); // INT, LONG, FLOAT
      case 0x4a: return this.take(4).readInt32LE(); // BININT
      case 0x4b: return this.unsigned(1); // BININT1
      case 0x4d: return this.unsigned(2); // BININT2
      case 0x8a: return this.integer(this.unsigned(1)); // LONG1
      case 0x8b: return this.integer(this.unsigned(4)); // LONG4
      case 0x47: return this.take(8).readDoubleBE(); // BINFLOAT

      case 0x53: return this.escapedLine().slice(1, -1); // STRING
      case 0x56: return this.escapedLine(); // UNICODE
      case 0x55: case 0x8c: return this.text(this.unsigned(1)); // SHORT_BINSTRING, SHORT_BINUNICODE
      case 0x54: case 0x58: return this.text(this.unsigned(4)); // BINSTRING, BINUNICODE
      case 0x8d: return this.text(this.unsigned64()); // BINUNICODE8
      case 0x43: return this.bytes(this.unsigned(1)); // SHORT_BINBYTES
      case 0x42: return this.bytes(this.unsigned(4)); // BINBYTES
      case 0x8e: case 0x96: return this.bytes(this.unsigned64()); // BINBYTES8, BYTEARRAY8
      case 0x98: return undefined; // READONLY_BUFFER

      case 0x29: return new Sequence('tuple'); // EMPTY_TUPLE
      case 0x85: case 0x86: case 0x87: return new Sequence('tuple', this.popSeveral(opcode - 0x84)); // TUPLE1 to 3
      case 0x74: return new Sequence('tuple', this.popMarked()); // TUPLE
      case 0x5d: return new Sequence('list'); // EMPTY_LIST
      case 0x6c: return new Sequence('list', this.popMarked()); // LIST
      case 0x8f: return new Sequence('set'); // EMPTY_SET
      case 0x91: return new Sequence('set', this.popMarked()); // FROZENSET
      case 0x61: return this.append([this.pop()]); // APPEND
      case 0x65: case 0x90: return this.append(this.popMarked()); // APPENDS, ADDITEMS
      case 0x7d: return new Dictionary(); // EMPTY_DICT
      case 0x64: return this.dictionary(this.popMarked()); // DICT
      case 0x73: return this.setItems(this.popSeveral(2)); // SETITEM
      case 0x75: return this.setItems(this.popMarked()); // SETITEMS

      case 0x63: return this.global([this.line(), this.line()]); // GLOBAL
      case 0x93: return this.global(this.popSeveral(2)); // STACK_GLOBAL
      case 0x82: case 0x83: case 0x84: return this.extension(2 ** (opcode - 0x82)); // EXT1, EXT2, EXT4
      case 0x52: case 0x81: return this.call(this.popSeveral(2)); // REDUCE, NEWOBJ
      case 0x92: return this.call(this.popSeveral(3)); // NEWOBJ_EX
      case 0x69: return new Call(this.global([this.line(), this.line()]), this.popMarked()); // INST
      case 0x6f: return this.instance(this.popMarked()); // OBJ
      case 0x62: return this.build(this.pop()); // BUILD
      case 0x50: return this.reference(this.line()); // PERSID
      case 0x51: return this.reference(this.pop()); // BINPERSID
      default: throw this.damaged(`0x${opcode.toString(16)} is no opcode`);
    }
  }

  // Objects

  private global([module, name]: readonly Pickled[]): Global {
    if (typeof module !== 'string' || typeof name !== 'string') {
      throw this.damaged('a global has no name');
    }
    checkLimit('wordLength', module.length + name.length);
    const global = new Global(`${RENAMED_MODULES.get(module) ?? module}.${name}`);
    this.globals.add(global.name);
    return global;
  }

  /** A code stands for whatever global the loading program has registered under it. */
  private extension(width: number): Global {
    return this.global(['copyreg', `extension(${this.unsigned(width)})`]);
  }

  private call([callee, args]: readonly Pickled[]): Call {
    return new Call(callee, args instanceof Sequence ? args.items : [args]);
  }

  private instance([callee = null, ...args]: readonly Pickled[]): Call {
    return new Call(callee, args);
  }

  private reference(id: Pickled): Persistent {
    const reference = new Persistent(id);
    this.references.push(reference);
    return reference;
  }

  private build(state: Pickled): undefined {
    const target = this.top();
    if (target instanceof Call) target.state = state;
  }

  private append(items: readonly Pickled[]): undefined {
    const target = this.top();
    const list = target instanceof Call ? (target.items ??= []) : itemsIn(target);
    if (!list) throw this.damaged('it appends to something that is no list');
    for (const item of items) list.push(item);
  }

  private dictionary(items: readonly Pickled[]): undefined {
    this.stack.push(new Dictionary());
    this.setItems(items);
  }

  private setItems(items: readonly Pickled[]): undefined {
    const target = this.top();
    const entries = target instanceof Call ? (target.entries ??= []) : entriesIn(target);
    if (!entries || items.length % 2 !== 0) throw this.damaged('it fills no dictionary');
    for (let i = 0; i < items.length; i += 2) entries.push([items[i], items[i + 1]]);
  }

  // The stack and the memo

  private top(): Pickled {
    if (this.stack.length === 0) throw this.damaged('its stack is empty');
    return this.stack[this.stack.length - 1];
  }

  private pop(): Pickled {
    const value = this.top();
    this.stack.pop();
    return value;
  }

  private popSeveral(count: number): Pickled[] {
    if (this.stack.length < count) throw this.damaged('its stack is empty');
    return this.stack.splice(-count);
  }

  private mark(): undefined {
    this.marked.push(this.stack);
    this.stack = [];
  }

  private popMarked(): Pickled[] {
    const [items, below] = [this.stack, this.marked.pop()];
    if (!below) throw this.damaged('a mark is missing');
    this.stack = below;
    return items;
  }

  private remember(key: number): undefined {
    if (this.memo[key] === undefined) this.memoCount++;
    this.memo[key] = this.top();
  }

  private recall(key: number): Pickled {
    const value = this.memo[key];
    if (value === undefined) throw this.damaged('it refers to a value that it has not made');
    return value;
  }

  // Bytes

  /** Moves past some bytes, and gives where they start. */
  private skip(length: number): number {
    if (this.offset + length > this.source.size) throw endsEarly(this.source.size);
    return (this.offset += length) - length;
  }

  /** The same, but gives where they start in the window. */
  private load(length: number): number {
    const start = this.skip(length);
    if (this.offset > this.windowStart + this.window.length) {
      const size = Math.min(Math.max(length, WINDOW_BYTES), this.source.size - start);
      [this.window, this.windowStart] = [this.source.read(start, size), start];
    }
    return start - this.windowStart;
  }

  private take(length: number): Buffer {
    const at = this.load(length);
    return this.window.subarray(at, at + length);
  }

  private unsigned(width: number): number {
    const at = this.load(width);
    return this.window.readUIntLE(at, width);
  }

  private unsigned64(): number {
    return Number(this.take(8).readBigUInt64LE());
  }

  private integer(length: number): Pickled {
    if (length > MAX_INTEGER_BYTES) return this.bytes(length);
    const digits = Buffer.from(this.take(length)).reverse().toString('hex');
    const value = BigInt.asIntN(8 * length, BigInt(`0x0${digits}`));
    return Number.isSafeInteger(Number(value)) ? Number(value) : value;
  }

  private bytes(length: number): Bytes {
    return new Bytes(sliceSource(this.source, this.skip(length), length));
  }

  private text(length: number): string {
    checkLimit('fieldBytes', Math.min(length, this.source.size));
    const at = this.load(length);
    return this.window.toString('utf8', at, at + length);
  }

  private line(): string {
    const bytes: number[] = [];
    for (let byte; (byte = this.unsigned(1)) !== NEWLINE;)
      checkLimit('wordLength', bytes.push(byte));
    return Buffer.from(bytes).toString();
  }

  private escapedLine(): string {
    return this.line().replace(/\\(?:x(\w\w)|u(\w{4}))/g, (_, byte?: string, unit?: string) =>
      String.fromCharCode(Number.parseInt(byte ?? unit ?? '', 16)),
    );
  }

  private damaged(reason: string): InputError {
    return new InputError(`its pickle is damaged near byte ${formatCount(this.offset)}: ${reason}`);
  }
}

function itemsIn(value: Pickled): Pickled[] | undefined {
  return value instanceof Sequence && value.kind !== 'tuple' ? value.items : undefined;
}

function entriesIn(value: Pickled): Entry[] | undefined {
  return value instanceof Dictionary ? value.entries : undefined;
}

/** The oldest protocols write the booleans as integers with a leading zero. */
function numberInText(text: string): number | boolean {
  return text === '00' || text === '01' ? text === '01' : Number.parseFloat(text);
}
