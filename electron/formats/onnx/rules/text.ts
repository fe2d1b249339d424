import { UNKNOWN_ARGUMENT } from '../../../semantics/errors';
import { tensor, type TensorFact } from '../../../semantics/facts';
import type { Rules } from '../../../semantics/mapping';
import type { Node } from '../../../semantics/node';
import { broadcast, reshaping } from '../../../semantics/shapes/axes';

/** Each string becomes as many parts as the longest has. */
function parted(node: Node): TensorFact {
  const shape = node.shape(0);
  return tensor('string', shape && [...shape, null]);
}

export const STANDARD: Rules = {
  RegexFullMatch: (node) => tensor('bool', node.shape(0)),
  StringConcat: (node) => tensor('string', broadcast(node.shape(0), node.shape(1))),
  StringNormalizer: reshaping((shape, node) =>
    node.items('stopwords')?.length ? shape.with(-1, null) : shape,
  ),
  StringSplit: (node) => [parted(node), tensor('int64', node.shape(0))],
  TfIdfVectorizer(node) {
    const indices = node.ints('ngram_indexes');
    if (!indices?.length) throw UNKNOWN_ARGUMENT;
    const width = indices.reduce((a, b) => Math.max(a, b)) + 1;
    const shape = node.shape(0);
    return tensor('float32', shape && [...shape.slice(0, -1), width]);
  },
};

export const RUNTIME: Rules = {
  // Generation stops when the text ends, and pads the rest.
  'BeamSearch WhisperBeamSearch': (node) => {
    const [batch, count] = [node.shape(0)?.[0] ?? null, node.scalar(4)];
    return [tensor('int32', [batch, count, node.scalar(1)]), tensor(undefined, [batch, count])];
  },
  'GreedySearch Sampling': (node) => tensor('int32', [node.ranked(0, 2)[0], node.scalar(1)]),
  MurmurHash3: (node) => tensor(node.flag('positive', true) ? 'uint32' : 'int32', node.shape(0)),
  NGramRepeatBlock: (node) => tensor(node.type(1), node.shape(1)),
  Tokenizer: parted,
};
