import { unlessRefused } from '../../../io/input-error';
import { lazily } from '../../../model/lazily';
import { elementCount } from '../../../model/tensor/tensor';
import { Bindings, isVariable } from '../bindings';
import { dataInputs, type Body } from '../body';
import type { Library } from '../library';
import type { NodeProto } from '../messages';
import type { TensorReader } from '../tensors';
import { parseExtents, sliceName } from './slices';

const ASSIGNMENTS = ['Assign', 'AssignVariableOp'];

/**
 * The key that the graph's own saver restores each variable from. Names cannot tell as much: they
 * may repeat, and a saver may be given other keys.
 */
export function restoredKeys(library: Library, tensors: TensorReader): Map<NodeProto, string> {
  const bindings = new Bindings(library);
  const keys = new Map<NodeProto, string>();
  for (const body of library.bodies) {
    const restores = body.nodes.filter(({ op }) => op === 'RestoreV2');
    const read = new Map(restores.map((node) => [node, lazily(() => keysOf(node, body, tensors))]));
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

function keysOf(restore: NodeProto, body: Body, tensors: TensorReader): string[] {
  const count = restore.attr?.dtypes?.list?.type?.length ?? 0;
  const textsAt = (reference: string | undefined): string[] => {
    const proto = body.nodeBehind(reference)?.attr?.value?.tensor;
    const tensor = proto && tensors.read(proto, '');
    if (tensor?.elementType !== 'string' || elementCount(tensor.shape) !== count) return [];
    return unlessRefused(() => Array.from<unknown, string>(tensor.read(0, count), String)) ?? [];
  };
  const [, names, slices] = dataInputs(restore);
  const spellings = textsAt(slices);
  return textsAt(names).map((key, i) =>
    spellings[i] ? sliceName(key, parseExtents(spellings[i])) : key,
  );
}
