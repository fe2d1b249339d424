import descriptor from '#generated/caffe.json';
import { caffe } from '#generated/caffe.js';
import { ProtobufSchema } from '../../io/protobuf/schema';

export type NetMessage = caffe.NetParameter.$Properties;
export type SolverMessage = caffe.SolverParameter.$Properties;
export type LayerMessage = caffe.LayerParameter.$Properties;
export type V1LayerMessage = caffe.V1LayerParameter.$Properties;
export type BlobMessage = caffe.BlobProto.$Properties;
export type ShapeMessage = caffe.BlobShape.$Properties;
export type RuleMessage = caffe.NetStateRule.$Properties;
export type ForkField = caffe.ForkField.$Properties;

export const { Phase } = caffe;

/** The names of the messages that hold the settings of one type of layer. */
export const SETTINGS_MESSAGES = Object.keys(descriptor.nested.caffe.nested).filter((name) =>
  /(?<!Net|Solver|Layer)Parameter$/.test(name),
);

export const SCHEMA = new ProtobufSchema({
  descriptor,
  decoders: { caffe },
  operationLists: ['caffe.NetParameter.layer', 'caffe.NetParameter.layers'],
  bulkFields: ['data', 'diff', 'doubleData', 'doubleDiff'].map((name) => `caffe.BlobProto.${name}`),
  // A fork may keep something else under the number of any of the settings.
  tolerantMessages: ['BlobProto', ...SETTINGS_MESSAGES].map((name) => `caffe.${name}`),
  namedIntegers: { 'caffe.V1LayerParameter.type': 'caffe.V1LayerParameter.LayerType' },
  keepingField: 'forkField',
});

export function sizesOf({ dim }: ShapeMessage): number[] {
  return (dim ?? []).map((size) => size.toNumber());
}
