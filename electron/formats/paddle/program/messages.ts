import descriptor from '#generated/paddle.json';
import { paddle } from '#generated/paddle.js';
import { ProtobufSchema } from '../../../io/protobuf/schema';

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

export function programSchema(): ProtobufSchema {
  return new ProtobufSchema({
    descriptor,
    decoders: { paddle },
    nodeMessages: {
      'paddle.ProgramDesc': {},
      'paddle.BlockDesc': {},
      'paddle.VarDesc': {
        shared: ['type'],
        skipped: ['needCheckFeed', 'isParameter', 'stopGradient', 'attrs'],
      },
      'paddle.OpDesc': { shared: ['type', 'attrs'] },
      'paddle.OpDesc.Var': { shared: ['parameter'] },
      // Tracebacks are most of a program.
      'paddle.OpDesc.Attr': { deferred: ['strings'] },
    },
    operationLists: ['paddle.BlockDesc.ops'],
    bulkFields: ['paddle.BlockDesc.ops', 'paddle.OpDesc.Attr.strings'],
    tolerantMessages: ['paddle.OpDesc.Attr'],
  });
}
