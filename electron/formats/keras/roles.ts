// What each of a layer's weights is for. Keras stores them by position.
import { asArray, asObject, type JsonObject } from '../../io/json';
import { isCustom, serialized } from './serialized';

const PROJECTIONS = ['query', 'key', 'value', 'output'];

/** In the order of a legacy file. The weights of a part have its path first, as in `cell/bias`. */
export function rolesOf(json: JsonObject): string[] {
  if (isCustom(json)) return [];
  const { className, config } = serialized(json);
  const unless = (setting: unknown, role: string): string[] => (setting === false ? [] : [role]);
  const within = (part: string, roles: readonly string[]): string[] =>
    roles.map((role) => `${part}/${role}`);
  const ofInner = (inner: unknown): string[] => rolesOf(asObject(inner));

  const bias = unless(config.use_bias ?? config.bias, 'bias');
  const ofCell = ['kernel', 'recurrent_kernel', ...bias];
  const affine = [...unless(config.scale, 'gamma'), ...unless(config.center, 'beta')];
  switch (className.replace(/\dD/, '')) {
    case 'Dense':
    case 'EinsumDense':
    case 'Conv':
    case 'Convolution':
    case 'ConvTranspose':
    case 'DepthwiseConv':
      return config.bias_axes === null ? ['kernel'] : ['kernel', ...bias];
    case 'SeparableConv':
      return ['depthwise_kernel', 'pointwise_kernel', ...bias];
    case 'BatchNormalization':
      return [...affine, 'moving_mean', 'moving_variance'];
    case 'LayerNormalization':
    case 'GroupNormalization':
      return config.rms_scaling ? ['gamma'] : affine;
    case 'Embedding':
      return ['embeddings'];
    case 'PReLU':
      return ['alpha'];
    case 'MultiHeadAttention':
      return PROJECTIONS.flatMap((name) => within(`${name}_dense`, ['kernel', ...bias]));
    case 'LSTMCell':
    case 'GRUCell':
    case 'SimpleRNNCell':
      return ofCell;
    case 'LSTM':
    case 'GRU':
    case 'SimpleRNN':
      return within('cell', ofCell);
    case 'RNN':
      return within('cell', ofInner(config.cell));
    case 'StackedRNNCells': {
      const cells = asArray(config.cells).map(asObject);
      const groups = groupNames(cells);
      return cells.flatMap((cell, i) => within(`cells/${groups[i]}`, ofInner(cell)));
    }
    case 'TimeDistributed':
      return within('layer', ofInner(config.layer));
    case 'Bidirectional': {
      const forward = ofInner(config.layer);
      const backward = config.backward_layer ? ofInner(config.backward_layer) : forward;
      return [...within('forward_layer', forward), ...within('backward_layer', backward)];
    }
    default:
      return [];
  }
}

/** These layers' weights are named by position, although a legacy file tells what they are. */
const INPUT_NAMES = new Map([
  ['Normalization', ['mean', 'variance', 'count']],
  ['RMSNormalization', ['scale']],
]);

/** What an operation calls one of its weights. */
export function inputNameOf(className: string, role: string): string {
  if (!/^\d+$/.test(role)) return role;
  return INPUT_NAMES.get(className)?.at(Number(role)) ?? `weights[${role}]`;
}

export type IsListedTwice = (group: string, layer: JsonObject) => boolean;

/** The groups of a list of layers: each one's class in snake case, numbered from the second on. */
export function groupNames(layers: readonly JsonObject[], isListedTwice?: IsListedTwice): string[] {
  const counts = new Map<string, number>();
  return layers.map((layer) => {
    // A config has the public name of a class, which for this one is not its own.
    const className = serialized(layer).className.replace(/^GroupQuery/, 'GroupedQuery');
    const name = className.replace(/(?<=[a-z])(?=[A-Z])|(?<=.)(?=[A-Z][a-z])/g, '_').toLowerCase();
    const earlier = counts.get(name) ?? 0;
    const group = earlier > 0 ? `${name}_${earlier}` : name;
    counts.set(name, earlier + (isListedTwice?.(group, layer) ? 2 : 1));
    return group;
  });
}
