// Layers without inputs. Their data is not in the file, so they tell only some of its sizes.
import type { Size } from '../../model/sizes/expression';
import { UNKNOWN_ARGUMENT } from '../../semantics/errors';
import { tensor, type Shape } from '../../semantics/facts';
import type { Rules } from '../../semantics/mapping';
import type { Node, Rule } from '../../semantics/node';

/** A setting that is not 0, under the name that any generation has for it. */
function setting(node: Node, name: string): Size {
  const spellings = [`transform_param.${name}`, name, name.replace('_', '')];
  return spellings.map((each) => node.int(each, 0)).find(Boolean) ?? null;
}

/** A fork's layer of the same name may have inputs, and then does something else. */
function source(shapesOf: (node: Node) => Shape[]): Rule {
  return (node) => {
    if (node.inputCount > 0) throw UNKNOWN_ARGUMENT;
    return shapesOf(node).map((shape) => tensor(undefined, shape));
  };
}

/** A batch of images, and one of labels. `sides` are the settings that give height and width. */
function batches(channelsOf: (node: Node) => Size, sides = ['height', 'width']): Rule {
  return source((node) => {
    const sizes = sides.map((side) => setting(node, 'crop_size') ?? setting(node, side));
    const samples = setting(node, 'batch_size');
    return [[samples, channelsOf(node), ...sizes], [samples]];
  });
}

/** One mean stands for any number of channels. */
function storedChannels(node: Node): Size {
  if (setting(node, 'force_color')) return 3;
  if (setting(node, 'force_gray')) return 1;
  const means = node.items('transform_param.mean_value')?.length ?? 0;
  return means > 1 ? means : null;
}

/** There is a shape for each result, or one for all. */
function dummyShapes(node: Node): Shape[] {
  const stated = node.items('shape');
  if (!stated) return [];
  const shapes = Array.isArray(stated[0]) ? stated : node.operation.outputs.map(() => stated);
  return shapes.map((shape) => [shape].flat().map(Number));
}

export const SOURCES: Rules = {
  Data: batches(storedChannels),
  WindowData: batches(() => 3),
  ImageData: batches((node) => (node.flag('is_color', true) ? 3 : 1), ['new_height', 'new_width']),
  MemoryData: batches((node) => setting(node, 'channels')),
  DummyData: source(dummyShapes),
};
