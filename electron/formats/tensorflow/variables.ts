import { FileError, unlessRefused } from '../../io/input-error';
import type { DecodingNotes } from '../../io/protobuf/decode';
import { lazily } from '../../model/memoize';
import { elementCount, tensorOrError, type Tensor } from '../../model/tensor/tensor';
import { isOptimizerState } from '../../semantics/training';
import { textAttribute } from './attributes';
import { Bindings, isVariable, type Bound } from './bindings';
import { dataInputs, type Body } from './body';
import type { Checkpoint } from './checkpoint/checkpoint';
import { parseExtents, sliceName } from './checkpoint/slices';
import type { Library } from './library';
import type { MetaGraphProto, NodeProto } from './messages';
import { referencesOf, signaturesOf } from './serving';
import { readTensor } from './tensors';
import { elementTypeOf, shapeOf, sizesOf } from './types';

/** Joins the variables of a graph to their saved values. */
export class Variables {
  private readonly keys: Map<NodeProto, string>;
  private readonly byKey: ReadonlyMap<string | undefined, NodeProto>;
  private readonly served: ReadonlySet<NodeProto> | undefined;

  /** In place of a checkpoint there may be the reason why there is none. */
  constructor(
    private readonly metaGraph: MetaGraphProto,
    private readonly library: Library,
    private readonly checkpoint: Checkpoint | FileError,
    notes: DecodingNotes,
  ) {
    this.keys = restoredKeys(library, notes);
    const taken = new Set(this.keys.values());
    for (const node of library.top.nodes.filter(isVariable)) {
      const key = this.keys.has(node) ? undefined : this.keyByName(node);
      if (key !== undefined && !taken.has(key)) this.keys.set(node, key);
    }
    this.byKey = new Map([...this.keys].map(([node, key]) => [key, node]));
    this.served = servedNodes(metaGraph, library.top);
  }

  /** A variable's data; undefined if it is not saved, but set when the model loads or runs. */
  tensorOf(node: NodeProto): Tensor | undefined {
    const { checkpoint, keys } = this;
    const key = keys.get(node);
    if (checkpoint instanceof FileError) {
      const isSaved = key !== undefined || keys.size === 0;
      // Only a checkpoint would show the key to be true.
      const name = checkpoint.kind === 'left-out' ? node.name : (key ?? node.name);
      return isSaved ? withoutData(node, name ?? '', checkpoint) : undefined;
    }
    if (key === undefined) return undefined;
    const absence = (): FileError =>
      new FileError('the checkpoint has no entry for it', 'left-out');
    return checkpoint.tensors.get(key) ?? withoutData(node, key, absence());
  }

  /** Whether a variable is saved but is no parameter, such as an optimizer's moments. */
  isTrainingState(node: NodeProto): boolean {
    if (this.served) return !this.served.has(node);
    return isOptimizerState(this.keys.get(node) ?? node.name ?? '');
  }

  claims({ name }: Tensor): boolean {
    return this.byKey.has(name);
  }

  /** The Python objects say what a function closes over, even if nothing in the graph calls it. */
  capturedBy({ name }: Body): Bound {
    const { checkpoint, library } = this;
    const { nodes: objects, concreteFunctions } = this.metaGraph.objectGraphDef ?? {};
    const keys = checkpoint instanceof FileError ? [] : checkpoint.keysOfObjects;
    return (concreteFunctions?.[name]?.boundInputs ?? []).map((id) => {
      const constant = objects?.[id]?.constant?.operation;
      return constant ? library.top.nodeNamed(constant) : this.byKey.get(keys[id]);
    });
  }

  private keyByName(node: NodeProto): string | undefined {
    const { checkpoint } = this;
    if (checkpoint instanceof FileError) return undefined;
    const name = textAttribute(node, 'shared_name') || (node.name ?? '');
    const keys = checkpoint.tensors.has(name) ? [name] : checkpoint.keysOfNames.get(name);
    return keys?.length === 1 ? keys[0] : undefined;
  }
}

function withoutData({ attr }: NodeProto, name: string, reason: FileError): Tensor | undefined {
  if (shapeOf(attr?.shape?.shape)?.includes(null) !== false) return undefined;
  const elementType = elementTypeOf(attr?.dtype?.type);
  const header = { name, elementType, shape: sizesOf(attr?.shape?.shape), storage: 'nowhere' };
  return tensorOrError(header, () => {
    throw reason;
  });
}

/** The nodes whose data reaches an output of a signature. Undefined if there is no signature. */
function servedNodes(metaGraph: MetaGraphProto, top: Body): Set<NodeProto> | undefined {
  const outputs = signaturesOf(metaGraph).flatMap(([, each]) => Object.values(each.outputs ?? {}));
  const served = new Set<NodeProto>();
  const add = (reference: string): void => {
    const source = top.sourceOf(reference);
    if (typeof source === 'object') served.add(source.node);
  };
  outputs.flatMap(referencesOf).forEach(add);
  // The set grows while it is gone through.
  for (const node of served) dataInputs(node).forEach(add);
  return served.size > 0 ? served : undefined;
}

const ASSIGNMENTS = ['Assign', 'AssignVariableOp'];

/**
 * The key that the graph's own saver restores each variable from. Names cannot tell as much: they
 * may repeat, and a saver may be given other keys.
 */
function restoredKeys(library: Library, notes: DecodingNotes): Map<NodeProto, string> {
  const bindings = new Bindings(library);
  const keys = new Map<NodeProto, string>();
  for (const body of library.bodies) {
    const restores = body.nodes.filter(({ op }) => op === 'RestoreV2');
    const read = new Map(restores.map((node) => [node, lazily(() => keysOf(node, body, notes))]));
    for (const node of restores.length > 0 ? body.nodes : []) {
      if (!ASSIGNMENTS.includes(node.op ?? '')) continue;
      const [target, value] = dataInputs(node);
      const origin = body.originOf(value);
      const key = typeof origin === 'object' && read.get(origin.node)?.().at(origin.index);
      const variable = key ? bindings.storedAt(body, target) : undefined;
      // An initializer may restore it too, from the checkpoint that training started with.
      const isInitializer = variable && node.name?.startsWith(`${variable.name}/`);
      if (key && variable && isVariable(variable) && !isInitializer) keys.set(variable, key);
    }
  }
  return keys;
}

function keysOf(restore: NodeProto, body: Body, notes: DecodingNotes): string[] {
  const count = restore.attr?.dtypes?.list?.type?.length ?? 0;
  const textsAt = (reference: string | undefined): string[] => {
    const proto = body.nodeBehind(reference)?.attr?.value?.tensor;
    const tensor = proto && readTensor(notes, proto, '');
    if (tensor?.elementType !== 'string' || elementCount(tensor.shape) !== count) return [];
    return unlessRefused(() => Array.from<unknown, string>(tensor.read(0, count), String)) ?? [];
  };
  const [, names, slices] = dataInputs(restore);
  const spellings = textsAt(slices);
  return textsAt(names).map((key, i) =>
    spellings[i] ? sliceName(key, parseExtents(spellings[i])) : key,
  );
}
