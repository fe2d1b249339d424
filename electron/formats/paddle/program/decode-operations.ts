// Attributes are nearly all of a program. Most are tracebacks, which the generated decoder would
// turn into strings, and the rest repeat from one operation to the next.
import type { Reader } from 'protobufjs/light.js';
import { paddle } from '#generated/paddle.js';
import { TRACEBACK } from '../annotations';
import type { Attr, BlockDesc, OpDesc, Slot, VarDesc } from './messages';

const BlockTag = { index: 0x08, parent: 0x10, variable: 0x1a, operation: 0x22 } as const;
const OperationTag = { input: 0x0a, output: 0x12, type: 0x1a, attribute: 0x22 } as const;

/** How a traceback starts: with its name, as field 1. */
const TRACEBACK_START = `\n${String.fromCharCode(TRACEBACK.length)}${TRACEBACK}`;
/** Longer attributes are seldom repeated. */
const LONGEST_SHARED = 128;

class Traceback implements Attr {
  readonly name = TRACEBACK;

  constructor(private readonly bytes: Buffer) {}

  get strings(): string[] {
    return paddle.OpDesc.Attr.decode(this.bytes).strings;
  }
}

/** Decodes the fields that are shown. Operations with an equal attribute share one message. */
export class OperationDecoder {
  private readonly attributesByBytes = new Map<string, Attr>();

  block(reader: Reader): BlockDesc {
    const vars: VarDesc[] = [];
    const ops: OpDesc[] = [];
    const block: BlockDesc = { vars, ops };
    while (reader.pos < reader.len) {
      const tag = reader.tag();
      if (tag === BlockTag.operation) ops.push(this.operation(reader, reader.size()));
      else if (tag === BlockTag.variable) vars.push(paddle.VarDesc.decode(reader, reader.size()));
      else if (tag === BlockTag.index) block.idx = reader.int32();
      else if (tag === BlockTag.parent) block.parentIdx = reader.int32();
      else reader.skipType(tag & 7);
    }
    return block;
  }

  operation(reader: Reader, length = reader.len - reader.pos): OpDesc {
    const end = reader.pos + length;
    const inputs: Slot[] = [];
    const outputs: Slot[] = [];
    const attrs: Attr[] = [];
    const operation: OpDesc = { inputs, outputs, attrs };
    const slot = (): Slot => paddle.OpDesc.Var.decode(reader, reader.size());
    while (reader.pos < end) {
      const tag = reader.tag();
      if (tag === OperationTag.attribute) attrs.push(this.attribute(reader, reader.size()));
      else if (tag === OperationTag.input) inputs.push(slot());
      else if (tag === OperationTag.output) outputs.push(slot());
      else if (tag === OperationTag.type) operation.type = reader.string();
      else reader.skipType(tag & 7);
    }
    if (reader.pos > end) throw new RangeError('A field runs past the end of its operation');
    return operation;
  }

  private attribute(reader: Reader, length: number): Attr {
    const bytes = reader.buf as Buffer;
    const start = reader.pos;
    const text = bytes.toString('latin1', start, start + Math.min(length, LONGEST_SHARED + 1));
    const known = text.startsWith(TRACEBACK_START)
      ? new Traceback(bytes.subarray(start, start + length))
      : this.attributesByBytes.get(text);
    if (known) {
      reader.skip(length);
      return known;
    }
    const attribute = paddle.OpDesc.Attr.decode(reader, length);
    if (length <= LONGEST_SHARED) this.attributesByBytes.set(text, attribute);
    return attribute;
  }
}
