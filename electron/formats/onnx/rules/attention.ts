import { add, multiply } from '../../../model/sizes/arithmetic';
import { max } from '../../../model/sizes/comparison';
import { floorDivide } from '../../../model/sizes/division';
import type { Size } from '../../../model/sizes/expression';
import { showShape } from '../../../semantics/errors';
import { tensor, type Shape, type TensorFact } from '../../../semantics/facts';
import type { Rules } from '../../../semantics/mapping';
import type { Node } from '../../../semantics/node';
import { agreed, likeInput } from '../../../semantics/shapes/axes';

/** A shape as batch × heads × length × head size, also where the heads share one axis. */
function byHead(node: Node, input: number, headCount: string): Shape {
  if (!node.shape(input) || node.shape(input)?.length === 4) return node.ranked(input, 4);
  const [batch, length, hidden] = node.ranked(input, 3);
  const heads = node.positive(headCount);
  return [batch, heads, length, floorDivide(hidden, heads)];
}

/** Keys or values after those of the cache, where there is one. */
function appended(node: Node, cache: number, fresh: Shape): Shape {
  if (!node.has(cache)) return fresh;
  const past = node.ranked(cache, 4);
  const subject = (): string => `the cache ${showShape(past)} cannot take ${showShape(fresh)}`;
  return fresh.map((size, axis) =>
    axis === 2 ? add(past[axis], size) : agreed(size, past[axis], subject),
  );
}

function attention(node: Node): TensorFact[] {
  const [batch, heads, length] = byHead(node, 0, 'q_num_heads');
  const keys = appended(node, 4, byHead(node, 1, 'kv_num_heads'));
  const values = appended(node, 5, byHead(node, 2, 'kv_num_heads'));
  const rank = node.shape(0)?.length;
  const output =
    rank === 3 ? [batch, length, multiply(heads, values[3])] : [batch, heads, length, values[3]];
  return [
    tensor(node.type(0), rank === undefined ? undefined : output),
    tensor(node.type(1), keys),
    tensor(node.type(2), values),
    tensor(node.type(0), [batch, heads, length, keys[2]]),
  ];
}

function linearAttention(node: Node): TensorFact[] {
  const [batch, length] = node.ranked(0, 3);
  const [queryHeads, heads] = [node.positive('q_num_heads'), node.positive('kv_num_heads')];
  const keySize = floorDivide(node.ranked(0, 3)[2], queryHeads);
  const valueSize = floorDivide(node.ranked(2, 3)[2], heads);
  return [
    tensor(node.type(0), [batch, length, multiply(Math.max(queryHeads, heads), valueSize)]),
    tensor(node.type(node.has(3) ? 3 : 0), [batch, heads, keySize, valueSize]),
  ];
}

/** Attention with one weight for queries, keys and values, and one tensor as its cache. */
function projectingAttention(node: Node, cache = 4, type = node.type(0)): TensorFact[] {
  const input = node.ranked(0, 3);
  const [batch, length, features] = input;
  const weight = node.ranked(1, 2);
  agreed(
    features,
    weight[0],
    () => `${showShape(input)} and ${showShape(weight)} cannot be multiplied`,
  );
  const heads = node.positive('num_heads');
  const hidden = node.ints('qkv_hidden_sizes')?.[2] ?? floorDivide(weight[1], 3);
  const past = node.has(cache) ? node.ranked(cache, 5)[3] : 0;
  const total = node.flag('past_present_share_buffer') ? past : add(past, length);
  return [
    tensor(type, [batch, length, hidden]),
    tensor(type, [2, batch, heads, total, floorDivide(hidden, heads)]),
  ];
}

function multiHeadAttention(node: Node): TensorFact[] {
  const type = node.type(0);
  const query = node.shape(0);
  const heads = node.positive('num_heads');
  // Five axes hold queries, keys and values, or keys and values, packed together.
  const unpacked = (input: number): Shape => {
    const shape = node.shape(input);
    return shape?.length === 5
      ? [shape[0], shape[2], shape[1], shape[4]]
      : byHead(node, input, 'num_heads');
  };
  const [batch, length] = query ?? [null, null];
  const fresh = [node.has(1) ? 1 : 0, [2, 1, 0].find((input) => node.has(input)) ?? 0].map(
    unpacked,
  );
  // With a stated length, the cache is a buffer that is written in place.
  const isInPlace = node.has(6) && node.has(8);
  const [keys, values] = fresh.map((shape, i) =>
    isInPlace ? node.ranked(6 + i, 4) : appended(node, 6 + i, shape),
  );
  return [
    tensor(type, [batch, length, multiply(heads, values[3])]),
    tensor(type, keys),
    tensor(type, values),
    tensor(type, [batch, heads, length, isInPlace ? null : keys[2]]),
  ];
}

function groupQueryAttention(node: Node, totalInput = 6): TensorFact[] {
  const [batch, length, hidden] = node.ranked(0, 3);
  const [heads, cacheHeads] = [node.positive('num_heads'), node.positive('kv_num_heads')];
  const headSize = floorDivide(hidden, node.has(1) ? heads : heads + 2 * cacheHeads);
  const total: Size = node.scalar(totalInput);
  // A cache with room to spare is written in place; any other grows to the total length.
  const present = (cache: number): TensorFact => {
    if (!node.has(cache)) return tensor(node.type(0), [batch, cacheHeads, total, headSize]);
    const past = node.ranked(cache, 4);
    return tensor(node.type(cache), [batch, cacheHeads, max(past[2], total), past[3] ?? headSize]);
  };
  return [
    tensor(node.type(0), [batch, length, multiply(heads, headSize)]),
    present(3),
    present(4),
    tensor(node.type(0), [batch, heads, length, total]),
  ];
}

export const STANDARD: Rules = {
  Attention: attention,
  LinearAttention: linearAttention,
};

export const RUNTIME: Rules = {
  'Attention DecoderMaskedSelfAttention': projectingAttention,
  GatedRelativePositionBias(node) {
    const [batch, length] = node.has(6) ? node.ranked(6, 2) : node.ranked(0, 3);
    return tensor(node.type(0), [batch, node.positive('num_heads'), length, length]);
  },
  GemmaRotaryEmbedding: (node) =>
    [1, 3].map((input) => tensor(node.type(input), node.shape(input))),
  GroupQueryAttention: groupQueryAttention,
  LinearAttention: linearAttention,
  'DecoderMaskedMultiHeadAttention LongformerAttention': likeInput,
  MultiHeadAttention: multiHeadAttention,
  QAttention: (node) => projectingAttention(node, 8, node.type(2)),
  RelativePositionBias: (node) =>
    tensor(node.type(0), [1, node.ranked(0, 2)[1], node.scalar(1), node.scalar(2)]),
  SparseAttention: (node) => groupQueryAttention(node, 7),
};
