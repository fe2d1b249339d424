// The outputs that a caller hands to the next run. No format marks them, so names and shapes tell.
import { ELEMENT_TYPES } from '../../model/element-type';
import { groupBy } from '../../model/group-by';
import { NONE, inputName, type Model, type Value, type ValueId } from '../../model/model';
import { formatType, isKnownSize, shapeIn } from '../../model/value-type';

export interface Feedback {
  /** The value at the start of a run; `NONE` where only another model takes it back. */
  readonly past: ValueId;
  /** The output with its next content. */
  readonly present: ValueId;
  /** It is part of a KV cache, and not a recurrent state. */
  readonly holdsTokens: boolean;
}

/** These are tested on a name's words, which are in lower case and a space apart. */
const CACHE = /\b(past|present|kv|kvcache|cached?|caches)\b/;
const STATE =
  /\b(states?|cell|memory|mems)\b|\b[hc] (0|in|x)$|\binit(ial)? [hc]\b|^(h|c|hx|cx|hidden)$/;
/** What transformers and forecasters call their data. */
const DATA =
  /\bhidden states\b|\b(last|encoder) hidden\b|^past (values|time|observed|target|feat)\D*$/;
/** The words in which an input's name differs from its output's. */
const ROLE =
  /\b(past|present|prev|previous|new|next|updated|in|out|inputs?|outputs?|init|initial|final|key values|n)\b/g;

/** The keys and values of two layers. */
const MIN_UNNAMED = 4;
/** Pairing by shape compares each input with each output. */
const MAX_ENDS = 2048;

export function feedbackOf(model: Model): Feedback[] {
  const graph = model.graphs[model.mainGraph];
  const tensors = (ids: readonly ValueId[]): Value[] =>
    ids.map((id) => model.values[id]).filter(({ type }) => !type || type.kind === 'tensor');
  const [inputs, outputs] = [tensors(graph.inputs), new Set(tensors(graph.outputs))];
  if (inputs.length + outputs.size > MAX_ENDS) return [];

  const found: Feedback[] = [];
  const pair = (input: Value | undefined, output: Value, holdsTokens: boolean): void => {
    outputs.delete(output);
    found.push({ past: input?.id ?? NONE, present: output.id, holdsTokens });
  };
  const byStem = groupBy(outputs, stemOf);
  const unpaired: [Value, boolean][] = [];
  // A model's only input is its data, whatever it is called.
  for (const input of inputs.length > 1 ? inputs : []) {
    const namesakes = byStem.get(stemOf(input))?.filter((each) => outputs.has(each)) ?? [];
    const names = [input.name, ...parameterNames(model, input)].map(wordsOf);
    const holdsTokens = names.some((words) => CACHE.test(words));
    if (DATA.test(names[0]) || !(holdsTokens || names.some((each) => STATE.test(each)))) continue;
    const output = closest(input, namesakes, holdsTokens ? 1 : 0);
    if (output) pair(input, output, holdsTokens);
    else if (shapeIn(input.type)) unpaired.push([input, holdsTokens]);
  }
  for (const [input, holdsTokens] of unpaired) {
    const output = closest(input, [...outputs], holdsTokens ? 1 : 0);
    if (output) pair(input, output, holdsTokens);
  }
  for (const output of outputs) {
    const isCache = CACHE.test(wordsOf(output.name)) && shapeIn(output.type)?.length !== 2;
    if (isCache) pair(undefined, output, true);
  }
  return found.length > 0 ? found : unnamedCache(inputs, outputs);
}

/** A decoder takes token ids, and for each layer a key and a value that it gives back. */
function unnamedCache(inputs: readonly Value[], outputs: Set<Value>): Feedback[] {
  if (!inputs.some(mayBeTokens)) return [];
  const alike = groupBy(inputs, ({ type }) =>
    (shapeIn(type)?.length ?? 0) >= 4 ? formatType(type) : undefined,
  );
  const found = [...alike.values()]
    .flatMap((group) => (group.length > 1 ? group : []))
    .flatMap((input) => {
      const output = closest(input, [...outputs], 1);
      if (!output) return [];
      outputs.delete(output);
      return { past: input.id, present: output.id, holdsTokens: true };
    });
  return found.length >= MIN_UNNAMED ? found : [];
}

function mayBeTokens({ type }: Value): boolean {
  if (type?.kind !== 'tensor' || !type.elementType) return false;
  return ELEMENT_TYPES[type.elementType].family === 'int' && (type.shape?.length ?? 0) <= 2;
}

/** The output that is most like the input, if it differs on no more than so many axes. */
function closest(input: Value, outputs: readonly Value[], maxAxes: number): Value | undefined {
  const distances = outputs.map((output) => differingAxes(input, output));
  const least = Math.min(...distances);
  return least <= maxAxes ? outputs[distances.indexOf(least)] : undefined;
}

/** Open sizes count as equal, since exporters name them afresh on outputs. */
function differingAxes({ type: ours }: Value, { type: theirs }: Value): number {
  if (ours?.kind !== 'tensor' || theirs?.kind !== 'tensor') return 0;
  if (ours.elementType !== theirs.elementType) return Infinity;
  const [a, b] = [ours.shape, theirs.shape];
  if (!a || !b) return 0;
  if (a.length !== b.length) return Infinity;
  return a.filter((size, axis) => size !== b[axis] && isKnownSize(size) && isKnownSize(b[axis]))
    .length;
}

/** What operators call the input, such as `initial_h` or `past_key`. */
function parameterNames({ operations }: Model, { id, users }: Value): string[] {
  return users.slice(0, 2).map((user) => {
    const operation = operations[user];
    const isLayer = ['layer', 'attention'].includes(operation.operator.kind);
    return isLayer ? inputName(operation, operation.inputs.indexOf(id)) : '';
  });
}

/** `past_key_values.0.key` and `present.0.key` both give `0 key`. */
function stemOf({ name }: Value): string {
  return wordsOf(name).replace(ROLE, '').replace(/ +/g, ' ').trim();
}

function wordsOf(name: string): string {
  const words = name.replace(/:\d+$/, '').match(/[A-Z]?[a-z]+|[A-Z]+(?![a-z])|\d+/g) ?? [];
  return words.join(' ').toLowerCase();
}
