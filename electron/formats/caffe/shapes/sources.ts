// Layers without inputs. Their data is not in the file, so they tell only some of its sizes.
import type { Settings } from '../settings';
import type { Rules, Shape } from './rule';

/** A batch of images, and one of labels. */
function batch(settings: Settings, channels: number, height = NaN, width = NaN): Shape[] {
  const samples = settings.number('batch_size');
  const crop = settings.number('crop_size', 0);
  return [[samples, channels, crop || height || NaN, crop || width || NaN], [samples]];
}

/** One mean stands for any number of channels. */
function storedChannels(settings: Settings): number {
  if (settings.get('force_color')) return 3;
  if (settings.get('force_gray')) return 1;
  const { length } = settings.numbers('mean_value');
  return length > 1 ? length : NaN;
}

export const SOURCE_RULES: Rules = {
  Data: ({ settings }) => batch(settings, storedChannels(settings)),
  WindowData: ({ settings }) => batch(settings, 3),
  ImageData: ({ settings }) => {
    const channels = settings.get('is_color') === false ? 1 : 3;
    return batch(settings, channels, settings.number('new_height'), settings.number('new_width'));
  },
  MemoryData: ({ settings }) =>
    batch(
      settings,
      settings.number('channels'),
      settings.number('height'),
      settings.number('width'),
    ),
  DummyData: ({ settings, outputCount }) => {
    const stated = settings.get('shape');
    if (!Array.isArray(stated)) return [];
    const shapes = Array.isArray(stated[0]) ? stated : new Array(outputCount).fill(stated);
    return shapes.map((shape) => [shape].flat().map(Number));
  },
};
