// TensorFlow 2 saves a signature as a call of a function that calls the network.
import { dataInputs, type Body, type Source } from './body';
import { isCall, type Library, type Use } from './library';
import type { MetaGraphProto, NodeProto, SignatureProto, TensorInfoProto } from './messages';

const DEFAULT = 'serving_default';
/** These signatures only name the operations that prepare or train the model. */
const INTERNAL = /^__saved_model_/;
const WRAPPING = ['Identity', 'NoOp', 'Const'];

/** The body in which a signature's work is done, and the signature's keys for its values. */
export interface Entry {
  readonly name: string;
  readonly body: Body;
  /** The signature's keys, by the position of a parameter. */
  readonly inputs?: ReadonlyMap<number, string>;
  /** The signature's keys, by the position of a result. */
  readonly outputs?: ReadonlyMap<number, string>;
}

/** A signature's key, and what it stands for in one body. */
type Keyed = readonly [key: string, source: Source | undefined];

export function byKey<Item>(items: Record<string, Item> | null | undefined): [string, Item][] {
  return Object.entries(items ?? {}).sort(([a], [b]) => (a < b ? -1 : 1));
}

/** The default one first, and the others by name. */
export function signaturesOf({ signatureDef }: MetaGraphProto): [string, SignatureProto][] {
  return byKey(signatureDef)
    .filter(([name]) => !INTERNAL.test(name))
    .sort(([a], [b]) => Number(b === DEFAULT) - Number(a === DEFAULT));
}

/** The references to a signature's tensor: one, or the parts of a sparse or ragged one. */
export function referencesOf({ name, cooSparse, compositeTensor }: TensorInfoProto): string[] {
  const { indicesTensorName, valuesTensorName, denseShapeTensorName } = cooSparse ?? {};
  const parts = compositeTensor?.components?.flatMap(referencesOf) ?? [];
  const all = [name, indicesTensorName, valuesTensorName, denseShapeTensorName, ...parts];
  return all.flatMap((reference) => reference || []);
}

/** One for each signature. A model without any has one if its root object can be called. */
export function entriesOf(metaGraph: MetaGraphProto, library: Library): Entry[] {
  const { top } = library;
  const keyed = (infos: SignatureProto['inputs']): Keyed[] =>
    byKey(infos).flatMap(([key, info]) =>
      referencesOf(info).map((reference, i, { length }): Keyed => {
        return [length > 1 ? `${key}[${i}]` : key, top.originOf(reference)];
      }),
    );
  const entries = signaturesOf(metaGraph).map(([name, { inputs, outputs }]) =>
    descend(library, { name, body: top }, keyed(inputs), keyed(outputs)),
  );
  const called = entries.length === 0 ? rootFunction(metaGraph, library) : undefined;
  if (!called) return entries;
  const results = called.returned.map((reference): Keyed => ['', called.originOf(reference)]);
  return [descend(library, { name: '__call__', body: called }, [], results)];
}

function rootFunction({ objectGraphDef }: MetaGraphProto, library: Library): Body | undefined {
  const objects = objectGraphDef?.nodes ?? [];
  const member = objects.at(0)?.children?.find(({ localName }) => localName === '__call__');
  const name = member && objects.at(member.nodeId ?? 0)?.function?.concreteFunctions?.at(0);
  return name ? library.functionNamed(name) : undefined;
}

/** Goes down for as long as a body does nothing but call a function. */
function descend(library: Library, start: Entry, inputs: Keyed[], outputs: Keyed[]): Entry {
  let entry = start;
  const passed = new Set([entry.body]);
  for (let use; (use = onlyCall(library, entry.body, outputs)) && !passed.has(use.callee);) {
    const { caller, node, callee } = use;
    const origins = dataInputs(node).map((reference) => identityOf(caller.originOf(reference)));
    const keys = new Map(inputs.map(([key, source]) => [identityOf(source), key]));
    const parameters = origins.flatMap((origin, i): [number, string][] => {
      const key = keys.get(origin);
      return key === undefined ? [] : [[i, key]];
    });
    const results = outputs.flatMap(([key, source]): [number, string][] =>
      typeof source === 'object' ? [[source.index, key]] : [],
    );
    entry = {
      name: entry.name,
      body: callee,
      inputs: new Map(parameters),
      outputs: new Map(results),
    };
    passed.add(callee);

    const { returned } = callee;
    inputs = parameters.map(([position, key]) => [key, position]);
    outputs = results.map(([position, key]) => [key, callee.originOf(returned[position])]);
  }
  return entry;
}

function identityOf(source: Source | undefined): NodeProto | number | undefined {
  return typeof source === 'object' ? source.node : source;
}

/** The call that gives all these outputs, if nothing is computed before or beside it. */
function onlyCall(library: Library, body: Body, outputs: readonly Keyed[]): Use | undefined {
  const [node, ...others] = new Set(outputs.map(([, source]) => identityOf(source)));
  if (typeof node !== 'object' || others.length > 0) return undefined;
  // An input may have a default, which a constant gives it.
  const isGiven = (reference: string): boolean => {
    const origin = body.nodeBehind(reference);
    return !origin || origin.op === 'PlaceholderWithDefault' || dataInputs(origin).length === 0;
  };
  // The top graph also holds the other signatures, and the saver.
  const isAlone =
    !body.definition ||
    body.nodes.every((each) => each === node || WRAPPING.includes(each.op ?? ''));
  return isAlone && dataInputs(node).every(isGiven) ? library.usesBy(node).find(isCall) : undefined;
}
