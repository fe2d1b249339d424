import { Document } from '../../electron/document/document';
import { scratchFile } from './scratch';

/** A layer as Keras 2 writes it. Each of `calls` lists the call's tensors. */
export const layer = (className: string, name: string, config = {}, ...calls: unknown[]) => ({
  class_name: className,
  name,
  config: { name, ...config },
  inbound_nodes: calls,
});

export const input = (name: string, ...shape: (number | null)[]) =>
  layer('InputLayer', name, { batch_input_shape: shape, dtype: 'float32' });

/** A model from its first layer to its last. */
export const functional = (...layers) => ({
  class_name: 'Model',
  config: {
    layers,
    input_layers: [[layers[0].name, 0, 0]],
    output_layers: [[layers.at(-1).name, 0, 0]],
  },
});

export const sequential = (...layers) => ({ class_name: 'Sequential', config: { layers } });

export const openConfig = (config: object | string) =>
  Document.open(
    scratchFile('m.json', typeof config === 'string' ? config : JSON.stringify(config)),
  );
