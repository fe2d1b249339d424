// Which of a checkpoint's tensors are the model's parameters, and which only serve its training.
import type { Folder } from '../../io/folder';
import { groupBy } from '../../model/group-by';
import type { Tensor } from '../../model/tensor/tensor';
import { parameterCounts } from '../weights-only/parameters';
import type { NamedTensor } from './contents';
import type { Weights } from './weights';

/** Where a training checkpoint says which of its entries is the model, the others are no part of it. */
const MODEL_SECTION = /^(model_)?state_dict$/;
/** An exponential moving average of the weights. */
const AVERAGE_SECTION = /(^|_)ema(_|$)/i;
const RANDOM_STATE = /(^|[._])(rng|random_states?|manual_seed)([._]|$)/i;
/** What `torch.get_rng_state` gives, under whatever name. */
const GENERATOR_BYTES = 5056;
/** A quantized module keeps the scale of its results beside their zero point. */
const RESULT_QUANTIZATION = /(^|\.)(scale|zero_point)$/;

/** The counts that are not a tensor's elements. `named` has the tensors of `weights`, in order. */
export function parametersByTensor(
  named: readonly NamedTensor[],
  weights: Weights,
  folder: Folder,
): Map<Tensor, number> {
  const counts = parameterCounts(weights.tensors, folder);
  const names = new Set(named.map(({ name }) => name));
  const isOfModel = sectionTest(named, weights.tensors);
  const isScale = (name: string): boolean =>
    RESULT_QUANTIZATION.test(name) && names.has(name.replace(/scale$/, 'zero_point'));
  weights.tensors.forEach((tensor, i) => {
    const { name, section, isOptimizerState } = named[i];
    const isLearned = isOfModel(section) && !isOptimizerState && !isScale(name) && !isState(tensor);
    const count = isLearned ? (counts.get(tensor) ?? weights.countIn(tensor)) : 0;
    if (count !== undefined) counts.set(tensor, count);
  });
  return counts;
}

/** Masks, indices and the states of random numbers. */
function isState({ name, elementType, shape }: Tensor): boolean {
  if (elementType === 'bool' || elementType === 'int64' || RANDOM_STATE.test(name)) return true;
  return elementType === 'uint8' && shape.length === 1 && shape[0] === GENERATOR_BYTES;
}

/** Tells the sections that hold the model. An average counts only if it is saved in its place. */
function sectionTest(
  named: readonly NamedTensor[],
  tensors: readonly Tensor[],
): (section: string) => boolean {
  const sections = named.map(({ section }) => section);
  if (sections.some((each) => MODEL_SECTION.test(each))) return (each) => MODEL_SECTION.test(each);
  if (!sections.some((each) => AVERAGE_SECTION.test(each))) return () => true;

  const outlines = [...groupBy(tensors.keys(), (i) => sections[i])].map(([section, members]) => ({
    section,
    isAverage: AVERAGE_SECTION.test(section),
    shapes: members.map((i) => tensors[i].shape.join()).join(' '),
  }));
  const originals = new Set(outlines.filter((each) => !each.isAverage).map(({ shapes }) => shapes));
  const copies = outlines.filter(({ isAverage, shapes }) => isAverage && originals.has(shapes));
  const left = new Set(copies.map(({ section }) => section));
  return (section) => !left.has(section);
}
