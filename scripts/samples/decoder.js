// A small transformer decoder whose key-value cache is in states, as language models are deployed.
import { randomLcg, randomNormal } from 'd3';
import { Block, tensorType } from './program.js';

/** @import { DataType, Value, WeightFile } from './program.js' */

const LAYERS = 4;
const [VOCABULARY, CONTEXT, WIDTH, HEADS, HIDDEN] = [256, 64, 32, 2, 96];
const CACHE = [1, HEADS, CONTEXT, WIDTH / HEADS];

const normal = randomNormal.source(randomLcg(0.5));

/**
 * One function of the program, and its description.
 * @param {string} name
 * @param {number} tokens How many it takes at a time.
 * @param {WeightFile} weights
 */
export function decoderFunction(name, tokens, weights) {
  /** @type {(Value & { dataType: DataType })[]} */
  const inputs = [
    { name: 'input_ids', dataType: 'INT32', shape: [1, tokens] },
    { name: 'position_ids', dataType: 'INT32', shape: [1, tokens] },
    { name: 'past_length', dataType: 'INT32', shape: [1] },
    { name: 'causal_mask', dataType: 'FLOAT16', shape: [1, 1, tokens, CONTEXT] },
  ];
  const decoder = new Decoder(weights);
  const logits = decoder.forward(inputs);
  const { operations, states } = decoder;

  const body = { outputs: [logits.name], operations };
  const stateType = { wrappedType: tensorType('FLOAT16', CACHE) };
  const arrayType = { dataType: 'FLOAT16', shape: CACHE };
  return {
    function: {
      inputs: [
        ...inputs.map(({ name, dataType, shape }) => ({ name, type: tensorType(dataType, shape) })),
        ...states.map(({ name }) => ({ name, type: { stateType } })),
      ],
      opset: 'CoreML8',
      blockSpecializations: [{ key: 'CoreML8', value: body }],
    },
    description: {
      name,
      input: inputs.map(({ name, ...multiArrayType }) => ({ name, type: { multiArrayType } })),
      output: [
        { name: logits.name, type: { multiArrayType: { ...arrayType, shape: logits.shape } } },
      ],
      state: states.map(({ name }) => ({ name, type: { stateType: { arrayType } } })),
    },
  };
}

/** @typedef {{ mask: Value, begin: Value, end: Value }} Step The mask, and the part of the caches to write. */

class Decoder extends Block {
  /** @type {Value[]} */
  states = [];

  /** @param {Value[]} inputs */
  forward([ids, positions, past, mask]) {
    const tokens = this.embedding('embed_tokens', VOCABULARY, ids);
    let x = this.sum(tokens, this.embedding('embed_positions', CONTEXT, positions));
    const count = { shape: [1], dataType: /** @type {const} */ ('INT32') };
    const length = this.add('add', this.anonymous(), count, { x: past }, { y: ids.shape[1] });
    const begin = this.cacheIndex([0, 0], past, 0);
    const step = { mask, begin, end: this.cacheIndex([1, HEADS], length, WIDTH / HEADS) };

    for (let index = 0; index < LAYERS; index++) {
      const layer = `layers.${index}`;
      x = this.sum(
        x,
        this.attention(`${layer}.self_attn`, this.norm(`${layer}.attn_norm`, x), step),
      );
      x = this.sum(x, this.mlp(`${layer}.mlp`, this.norm(`${layer}.mlp_norm`, x)));
    }
    return this.linear('lm_head', this.norm('norm', x), VOCABULARY, 'logits');
  }

  /** @param {string} path @param {Value} x @param {Step} step */
  attention(path, x, step) {
    const tokens = x.shape[1];
    const [query, keys, values] = ['q', 'k', 'v'].map((role) => {
      const projected = this.linear(`${path}.${role}_proj`, x, WIDTH);
      return this.swapHeads(role, this.reshape(projected, [1, tokens, HEADS, WIDTH / HEADS]));
    });
    const key = this.cached(`${path}.k_cache`, keys, step);
    const value = this.cached(`${path}.v_cache`, values, step);
    const operands = { query, key, value, attn_mask: step.mask };
    const type = 'scaled_dot_product_attention';
    const mixed = this.add(type, this.numbered('attn_output'), query, operands);
    const joined = this.reshape(this.swapHeads('attn_output', mixed), x.shape);
    return this.linear(`${path}.o_proj`, joined, WIDTH);
  }

  /** Writes into a state, and gives all that it then holds. @param {string} path @param {Value} update @param {Step} step */
  cached(path, update, { begin, end }) {
    const input = { name: path.replaceAll('.', '_'), shape: CACHE };
    this.states.push(input);
    const whole = { shape: CACHE, isPlain: true };
    const x = this.add('read_state', this.numbered('read_state'), whole, { input });
    const stem = `${input.name}_internal_tensor_assign_1`;
    const unmasked = CACHE.map(() => false);
    const masks = { begin_mask: unmasked, end_mask: unmasked, squeeze_mask: unmasked };
    const settings = { stride: CACHE.map(() => 1), ...masks };
    const data = this.add('slice_update', stem, input, { x, update, begin, end }, settings);
    const updated = this.numbered('coreml_update_state');
    this.add('write_state', `${updated}_write_state`, {}, { input, data });
    return this.add('read_state', updated, whole, { input });
  }

  /** @param {number[]} before @param {Value} position @param {number} after */
  cacheIndex(before, position, after) {
    const stem = this.numbered('concat');
    const [first, last] = [
      this.constant(`${stem}_values0_0`, before),
      this.constant(`${stem}_values2_0`, [after]),
    ];
    const values = [first, position, last];
    const settings = { axis: 0, interleave: false };
    return this.add('concat', stem, { shape: [4], dataType: 'INT32' }, { values }, settings);
  }

  /** @param {string} path @param {Value} input */
  mlp(path, input) {
    const x = this.linear(`${path}.fc1`, input, HIDDEN);
    const activated = this.add('gelu', this.numbered('input'), x, { x }, { mode: 'EXACT' });
    return this.linear(`${path}.fc2`, activated, WIDTH);
  }

  /** @param {string} path @param {number} rows @param {Value} indices */
  embedding(path, rows, indices) {
    const x = this.weight(`${path}.weight`, [rows, WIDTH], normal(0, 0.5));
    const settings = { axis: 0, batch_dims: 0, validate_indices: false };
    const shape = [...indices.shape, WIDTH];
    return this.add('gather', this.anonymous(), { shape }, { x, indices }, settings);
  }

  /** @param {string} path @param {Value} x @param {number} width @param {string} [output] The name of the program's output. */
  linear(path, x, width, output) {
    const [batch, tokens, features] = x.shape;
    const weight = this.weight(`${path}.weight`, [width, features], normal(0, features ** -0.5));
    const bias = this.weight(`${path}.bias`, [width], normal(0, 0.02));
    const result = { shape: [batch, tokens, width], isPlain: output !== undefined };
    return this.add('linear', output ?? this.numbered('linear'), result, { x, weight, bias });
  }

  /** @param {string} path @param {Value} x */
  norm(path, x) {
    const gamma = this.weight(`${path}.weight`, [WIDTH], normal(1, 0.05));
    const beta = this.weight(`${path}.bias`, [WIDTH], normal(0, 0.02));
    const settings = { axes: [-1], epsilon: 1e-5 };
    return this.add('layer_norm', this.numbered('input'), x, { x, gamma, beta }, settings);
  }

  /** @param {Value} x @param {Value} y */
  sum(x, y) {
    return this.add('add', this.numbered('hidden_states'), x, { x, y });
  }

  /** @param {Value} x @param {number[]} shape */
  reshape(x, shape) {
    return this.add('reshape', this.anonymous(), { shape }, { x }, { shape });
  }

  /** Swaps the axes of tokens and heads. @param {string} stem @param {Value} x */
  swapHeads(stem, x) {
    const perm = [0, 2, 1, 3];
    const shape = perm.map((axis) => x.shape[axis]);
    return this.add('transpose', this.numbered(stem), { shape }, { x }, { perm });
  }
}
