import { attrOf, textOf, type OpDef } from './messages';

/** The scopes in which MindSpore puts a whole network, and its gradients. */
const MINDSPORE_ROOTS = ['Default', 'Gradients'];

/** The framework's operations that were fused or rewritten into this one. */
export function originalNames(op: OpDef): string[] {
  const attr = attrOf(op, '_datadump_original_op_names') ?? attrOf(op, 'original_op_names');
  return (attr?.list?.s ?? []).map(textOf).filter(Boolean);
}

/** The types of those operations, which only recent toolkits list. */
export function originalTypes(op: OpDef): string[] {
  return (attrOf(op, '_datadump_original_op_types')?.list?.s ?? []).map(textOf);
}

/** Whether the compiler made one kernel of several operators. */
export function isFusedKernel(op: OpDef): boolean {
  return attrOf(op, '_is_compiled_fusion_op')?.b === true;
}

/**
 * Fusing strings the names of operations together, slashes and all: `a/Absa/mula/add`. Gives those
 * names in their order, or none if this is no such name.
 */
export function fusedNames(op: OpDef): string[] {
  const name = op.name ?? '';
  const candidates = originalNames(op);
  if (candidates.length < 2 || candidates.includes(name)) return [];
  candidates.sort((a, b) => b.length - a.length);
  const parts: string[] = [];
  for (let at = 0; at < name.length;) {
    const part = candidates.find((each) => name.startsWith(each, at));
    if (!part) break;
    parts.push(part);
    at += part.length;
  }
  return parts.length > 1 ? parts : [];
}

/**
 * The scope of each of a graph's names. It is undefined for a name without one, as those are that
 * the compiler gives to what it inserts.
 */
export function scopesOf(names: readonly string[]): (string[] | undefined)[] {
  const paths = names.map((name) => name.slice(0, Math.max(name.lastIndexOf('/'), 0)));
  const scopes = new Map<string, string[]>();
  for (const path of paths) if (path !== '' && !scopes.has(path)) scopes.set(path, stepsOf(path));
  // TensorFlow names a variable, or a scope's result, as the scope itself.
  return names.map((name, index) => scopes.get(name) ?? scopes.get(paths[index]));
}

function stepsOf(path: string): string[] {
  const steps = path.split('/');
  return MINDSPORE_ROOTS.includes(steps[0]) ? steps.map(nameOfCell) : steps;
}

/** `conv1-Conv2d` is `conv1`. A cell in a list has only its number: `2-Block` is `Block.2`. */
function nameOfCell(step: string): string {
  const [, field, type] = /^(\w+)-(\w+)$/.exec(step) ?? [];
  if (!field) return step;
  return /^\d+$/.test(field) ? `${type}.${field}` : field;
}
