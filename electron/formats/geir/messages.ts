import descriptor from '#generated/geir.json';
import { geir } from '#generated/geir.js';
import type { ByteSource } from '../../io/byte-source';
import type { DecodingNotes } from '../../io/protobuf/decode';
import { ProtobufSchema } from '../../io/protobuf/schema';
import { asBuffer, decodeName } from '../../io/text';

export type ModelDef = geir.ModelDef.$Properties;
export type GraphDef = geir.GraphDef.$Properties;
export type OpDef = geir.OpDef.$Properties;
export type AttrEntry = geir.AttrEntry.$Properties;
export type AttrDef = geir.AttrDef.$Properties;
export type ListValue = geir.AttrDef.ListValue.$Properties;
export type TensorDef = geir.TensorDef.$Properties;
export type TensorDescriptor = geir.TensorDescriptor.$Properties;

export const { DataType } = geir;

export function modelSchema(): ProtobufSchema {
  return new ProtobufSchema({
    descriptor,
    decoders: { geir },
    nodeMessages: {
      'geir.GraphDef': {},
      'geir.OpDef': {
        shared: ['type', 'attr', 'inputDesc', 'outputDesc'],
        // Most of these only repeat its edges.
        skipped: [
          ...['inputName', 'srcName', 'srcIndex', 'dstName', 'dstIndex', 'isInputConst'],
          ...['id', 'attrGroups', 'hasOutAttr', 'workspace'],
        ],
      },
    },
    operationLists: ['geir.GraphDef.op'],
    bulkFields: ['geir.TensorDef.data', 'geir.AttrDef.bt'],
    tolerantMessages: ['geir.AttrEntry'],
    namedIntegers: { 'geir.TensorDescriptor.dtype': 'geir.DataType' },
  });
}

/** The contents that every form of the format comes down to. */
export interface Contents {
  readonly model: ModelDef;
  readonly notes: Pick<DecodingNotes, 'skipped' | 'damage'>;
  readonly warnings: readonly string[];
  /** A container's partition of weights, which may be empty. */
  readonly weights?: ByteSource;
}

export interface Attributed {
  readonly attr?: AttrEntry[] | null;
}

/** Finds an attribute. As in any map, the last entry of a key is the one that counts. */
export function attrOf(owner: Attributed | null | undefined, name: string): AttrDef | undefined {
  return owner?.attr?.findLast(({ key }) => key === name)?.value ?? undefined;
}

export function textOf(bytes: Uint8Array): string {
  return decodeName(asBuffer(bytes));
}

export function stringAttr(owner: Attributed, name: string): string | undefined {
  const bytes = attrOf(owner, name)?.s;
  return bytes ? textOf(bytes) : undefined;
}

export function integerAttr(owner: Attributed, name: string): number | undefined {
  return attrOf(owner, name)?.i?.toNumber();
}

/** The port of a control edge. */
export const CONTROL = -1;

/** The target of an input, which is written `producer:port`. */
export interface Link {
  readonly producer: string;
  readonly port: number;
}

/** Names may hold colons too. Without a number after the last, the first result is meant. */
export function parseLink(text: string): Link {
  const colon = text.lastIndexOf(':');
  const port = text.slice(colon + 1);
  if (colon < 0 || !/^(\d+|-1)$/.test(port)) return { producer: text, port: 0 };
  return { producer: text.slice(0, colon), port: Number(port) };
}
