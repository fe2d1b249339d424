import fc from 'fast-check';
import { withoutNames } from '../support/architectures';
import { attention, bottleneck, conv, gatedMlp, invertedResidual, itself } from '../support/blocks';
import { layerNorm, linear, mixture, mlp, rmsNorm, rotary, squeezeExcite } from '../support/blocks';
import { OPERATORS, inModule, input, notationOf, withQdq } from '../support/expressions';

const { Abs, Add, Concat, Cos, Floor, GlobalAveragePool, Mul, Relu, Sin, Sub } = OPERATORS;

const WIDTH = 32;

/** The modules that are each one block, with its kind. No other module has one of these names. */
export const BLOCK_MODULES = {
  attn: 'attention',
  cross: 'attention',
  ffn: 'mlp',
  swiglu: 'gated-mlp',
  sparse: 'moe',
  ln: 'layer-norm',
  rms: 'rms-norm',
  mbconv: 'inverted-residual',
  res: 'bottleneck',
};

const BUILDERS = {
  ffn: (x) => mlp(x, WIDTH, 2 * WIDTH),
  swiglu: (x) => gatedMlp(x, WIDTH, 2 * WIDTH),
  sparse: (x) => mixture(x, WIDTH, 2, 1),
  ln: (x) => layerNorm(x, WIDTH),
  rms: (x) => rmsNorm(x, WIDTH),
  mbconv: (x, excite) => Add(x, invertedResidual(x, WIDTH, 2 * WIDTH, WIDTH, { excite })),
  res: (x) => bottleneck(x, WIDTH, WIDTH / 4, WIDTH),
};

const transformers = fc.record({
  norm: fc.constantFrom('ln', 'rms'),
  feedForward: fc.constantFrom('ffn', 'swiglu', 'sparse'),
  isNormFirst: fc.boolean(),
  kvHeads: fc.constantFrom(4, 2, 1),
  hasMask: fc.boolean(),
  hasAngles: fc.boolean(),
  hasCache: fc.boolean(),
  hasMemory: fc.boolean(),
});

/** All layers read the same mask, angles and memory. */
function transformer(options) {
  const { norm, feedForward, isNormFirst, kvHeads } = options;
  const mask = Mul(Sub(1, input(1, 1, 5, 5)), -1e9);
  const positions = Mul(input(5, 8), 0.01);
  const angles = [Cos(positions), Sin(positions)];
  const memory = input(1, 7, WIDTH);
  const self = {
    kvHeads,
    onScores: options.hasMask ? (scores) => Add(scores, mask) : itself,
    onQueriesAndKeys: options.hasAngles ? (heads) => rotary(heads, 8, angles) : itself,
    onKeysAndValues: options.hasCache
      ? (heads) => Concat(input(1, kvHeads, 'past', 8), heads, { axis: 2 })
      : itself,
  };
  const halves = Object.entries({
    attn: (x) => attention(x, self),
    ...(options.hasMemory && { cross: (x) => attention(x, { memory }) }),
    [feedForward]: BUILDERS[feedForward],
  });
  const withSkip = (x, [name, build], index) => {
    const normalized = (value) => inModule(`${norm}_${index}`, () => BUILDERS[norm](value));
    const operand = isNormFirst ? normalized(x) : x;
    const sum = Add(
      x,
      inModule(name, () => build(operand)),
    );
    return isNormFirst ? sum : normalized(sum);
  };
  return {
    first: linear(input(1, 5, 3), 3, WIDTH),
    layer: (x) => halves.reduce(withSkip, x),
    head: (x) => linear(x, WIDTH, 10),
  };
}

const convolutionals = fc.record({
  block: fc.constantFrom('mbconv', 'res'),
  excite: fc.constantFrom(itself, squeezeExcite),
});

function convolutional({ block, excite }) {
  return {
    first: Relu(conv(input(1, 3, 8, 8), 3, WIDTH, 3)),
    layer: (x) => inModule(block, () => BUILDERS[block](x, excite)),
    head: GlobalAveragePool,
  };
}

/** Ways to name the operations, given the graph with its true modules and a number to vary by. */
const NAMINGS = {
  true: itself,
  none: withoutNames,
  /** As an exporter leaves those that it fuses. */
  patchy: (text, salt) => renamed(text, (name, line) => ((line + salt) % 7 === 0 ? '' : name)),
  /** Modules that begin and end anywhere. */
  misleading: (text, salt) =>
    renamed(text, (_, line) => `/part.${Math.floor(line / (5 + (salt % 40)))}/op_${line}: `),
};

function renamed(text: string, rename) {
  let line = 0;
  return text.replace(/^\/\S*: /gm, (name) => rename(name, line++));
}

/**
 * Stacks of like layers made of standard blocks. `truth` is the same graph as `text`, with the
 * modules that it was built from. Extra wiring taps the result of one layer, or leads around some.
 */
export const randomNetworks = fc
  .record({
    design: fc.oneof(transformers, transformers, convolutionals),
    layers: fc.integer({ min: 3, max: 4 }),
    extra: fc.constantFrom('none', 'none', 'tap', 'skip'),
    naming: fc.constantFrom(...Object.keys(NAMINGS)),
    isQuantized: fc.boolean(),
    salt: fc.nat(1000),
  })
  .map((recipe) => {
    const { design, layers, extra, naming, isQuantized, salt } = recipe;
    const { first, layer, head } = 'block' in design ? convolutional(design) : transformer(design);
    const results = [first];
    for (let i = 0; i < layers; i++) results.push(inModule(`layers.${i}`, () => layer(results[i])));

    const [tapped, last] = [results[salt % layers], results[layers]];
    const outputs = [head(extra === 'skip' ? Sub(last, Abs(tapped)) : last)];
    if (extra === 'tap') outputs.push(Floor(tapped));
    const truth = notationOf(isQuantized ? withQdq(outputs) : outputs);
    return { ...recipe, truth, text: NAMINGS[naming](truth, salt) };
  });
