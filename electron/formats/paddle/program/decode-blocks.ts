// Attributes are nearly all of a program. Most are tracebacks, which the generated decoder would
// turn into strings, and the rest repeat from one operation to the next, as types do.
import type { Reader } from 'protobufjs/light.js';
import { paddle } from '#generated/paddle.js';
import { SharedMessages, appended, expectEnd } from '../../shared-messages';
import { TRACEBACK } from '../annotations';
import type { Attr, BlockDesc, OpDesc, ProgramDesc, Slot, VarDesc, VarType } from './messages';

const BLOCK_OF_PROGRAM = 0x0a;
const BlockTag = { variable: 0x1a, operation: 0x22 } as const;
const VariableTag = { name: 0x0a, type: 0x12, persistable: 0x18 } as const;
const OperationTag = { input: 0x0a, output: 0x12, type: 0x1a, attribute: 0x22 } as const;
const SlotTag = { name: 0x0a, variable: 0x12 } as const;

/** How a traceback starts: with its name, as field 1. */
const TRACEBACK_START = Buffer.from([0x0a, TRACEBACK.length, ...Buffer.from(TRACEBACK)]);

class Traceback implements Attr {
  readonly name = TRACEBACK;

  constructor(private readonly bytes: Uint8Array) {}

  get strings(): string[] {
    return paddle.OpDesc.Attr.decode(this.bytes).strings;
  }
}

/** Decodes those fields of a block that are shown. */
export class BlockDecoder {
  private readonly attributes = new SharedMessages<Attr>(paddle.OpDesc.Attr);
  private readonly types = new SharedMessages<VarType>(paddle.VarType);

  /** A stretch of a program's fields. What follows its blocks is left to the generated code. */
  program(reader: Reader): ProgramDesc {
    const blocks: BlockDesc[] = [];
    while (reader.buf[reader.pos] === BLOCK_OF_PROGRAM) {
      reader.pos++;
      blocks.push(this.block(reader, reader.size()));
    }
    const program: ProgramDesc = paddle.ProgramDesc.decode(reader);
    program.blocks = blocks.concat(program.blocks ?? []);
    return program;
  }

  block(reader: Reader, length = reader.len - reader.pos): BlockDesc {
    const end = reader.pos + length;
    const vars: VarDesc[] = [];
    const ops: OpDesc[] = [];
    while (reader.pos < end) {
      const tag = reader.tag();
      if (tag === BlockTag.operation) ops.push(this.operation(reader, reader.size()));
      else if (tag === BlockTag.variable) vars.push(this.variable(reader, reader.size()));
      else reader.skipType(tag & 7);
    }
    expectEnd(reader, end);
    return { vars, ops };
  }

  operation(reader: Reader, length = reader.len - reader.pos): OpDesc {
    const end = reader.pos + length;
    const operation: OpDesc = {};
    while (reader.pos < end) {
      const tag = reader.tag();
      if (tag === OperationTag.attribute) {
        operation.attrs = appended(operation.attrs, this.attribute(reader, reader.size()));
      } else if (tag === OperationTag.input) {
        operation.inputs = appended(operation.inputs, slot(reader, reader.size()));
      } else if (tag === OperationTag.output) {
        operation.outputs = appended(operation.outputs, slot(reader, reader.size()));
      } else if (tag === OperationTag.type) operation.type = reader.string();
      else reader.skipType(tag & 7);
    }
    expectEnd(reader, end);
    return operation;
  }

  private variable(reader: Reader, length: number): VarDesc {
    const end = reader.pos + length;
    const variable: VarDesc = { name: null, type: null, persistable: null };
    while (reader.pos < end) {
      const tag = reader.tag();
      if (tag === VariableTag.name) variable.name = reader.string();
      else if (tag === VariableTag.type) variable.type = this.types.next(reader);
      else if (tag === VariableTag.persistable) variable.persistable = reader.bool();
      else reader.skipType(tag & 7);
    }
    expectEnd(reader, end);
    return variable;
  }

  private attribute(reader: Reader, length: number): Attr {
    const { buf: bytes, pos: start } = reader;
    let matched = 0;
    while (matched < length && bytes[start + matched] === TRACEBACK_START[matched]) matched++;
    if (matched < TRACEBACK_START.length) return this.attributes.next(reader, length);
    reader.skip(length);
    return new Traceback(bytes.subarray(start, reader.pos));
  }
}

function slot(reader: Reader, length: number): Slot {
  const end = reader.pos + length;
  const slot: Slot = { parameter: null, arguments: null };
  while (reader.pos < end) {
    const tag = reader.tag();
    if (tag === SlotTag.name) slot.parameter = reader.string();
    else if (tag === SlotTag.variable) slot.arguments = appended(slot.arguments, reader.string());
    else reader.skipType(tag & 7);
  }
  expectEnd(reader, end);
  return slot;
}
