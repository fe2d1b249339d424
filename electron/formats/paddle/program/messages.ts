import descriptor from '#generated/paddle.json';
import { paddle } from '#generated/paddle.js';
import { ProtobufSchema } from '../../../io/protobuf/schema';
import { BlockDecoder } from './decode-blocks';

export type ProgramDesc = paddle.ProgramDesc.$Properties;
export type BlockDesc = paddle.BlockDesc.$Properties;
export type OpDesc = paddle.OpDesc.$Properties;
export type Attr = paddle.OpDesc.Attr.$Properties;
export type Slot = paddle.OpDesc.Var.$Properties;
export type VarDesc = paddle.VarDesc.$Properties;
export type VarType = paddle.VarType.$Properties;
export type TensorDesc = paddle.VarType.TensorDesc.$Properties;
export type Scalar = paddle.Scalar.$Properties;

export const { AttrType } = paddle;
export const VariableKind = paddle.VarType.Type;

/** One for each file that is read, since its decoder remembers what it has seen. */
export function programSchema(): ProtobufSchema {
  const decoder = new BlockDecoder();
  const decoders = {
    ...paddle,
    ProgramDesc: { decode: decoder.program.bind(decoder) },
    BlockDesc: { decode: decoder.block.bind(decoder) },
    OpDesc: { ...paddle.OpDesc, decode: decoder.operation.bind(decoder) },
  };
  return new ProtobufSchema({
    descriptor,
    decoders: { paddle: decoders },
    operationLists: ['paddle.BlockDesc.ops'],
    // The lines of a long traceback.
    bulkFields: ['paddle.OpDesc.Attr.strings'],
    tolerantMessages: ['paddle.OpDesc.Attr'],
  });
}
