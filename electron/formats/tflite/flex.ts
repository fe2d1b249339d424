// An operator that the runtime hands to TensorFlow has a whole node of a graph for its options.
import { bufferSource } from '../../io/byte-source';
import { unlessRefused } from '../../io/input-error';
import { NO_NOTES, decodeByOffset } from '../../io/protobuf/decode';
import { attributeValue } from '../../model/attribute';
import type { OperationDraft } from '../../model/builder';
import { memoized } from '../../model/memoize';
import type { Operator } from '../../model/operator';
import { AttributeReader } from '../tensorflow/attributes';
import { Library } from '../tensorflow/library';
import { modelSchema, type NodeProto } from '../tensorflow/messages';
import { Definitions, operatorFor } from '../tensorflow/operators';
import { FLEX, FLEX_ORIGIN } from './operators';

const SCHEMA = modelSchema();
const DEFINITIONS = new Definitions([], new Library({}), new AttributeReader(NO_NOTES));

const asFlex = memoized((operator: Operator): Operator => ({
  ...operator,
  name: FLEX + operator.name,
  origin: FLEX_ORIGIN,
}));

/** The operation with its node's attributes and meaning; as it is, if the node cannot be read. */
export function withTensorFlowNode(draft: OperationDraft): OperationDraft {
  const bytes = nodeBytes(draft);
  const decoded =
    bytes &&
    unlessRefused(() =>
      decodeByOffset<NodeProto>(bufferSource(bytes), SCHEMA, 'tensorflow.NodeDef'),
    );
  if (!decoded?.message.op) return draft;

  const { message: node, notes } = decoded;
  const definition = DEFINITIONS.get(decoded.message.op);
  const operator = operatorFor(node, definition, draft.inputs.length, draft.outputs.length);
  return {
    ...draft,
    operator: asFlex(operator),
    attributes: new AttributeReader(notes).readAll(node.attr, '_output_shapes'),
  };
}

/** The options are the operator's name, and then the node. */
function nodeBytes({ attributes = [] }: OperationDraft): Buffer | undefined {
  const options = attributeValue(attributes, 'custom_options');
  const node = Array.isArray(options) ? options.at(1) : undefined;
  if (typeof node === 'string') return Buffer.from(node);
  return typeof node === 'object' && 'bytes' in node ? Buffer.from(node.bytes) : undefined;
}
