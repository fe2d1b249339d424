import type { NodeProto } from './messages';

const KEY = 'pkg.torch.onnx.name_scopes';
const PYTHON_STRING = /'((?:[^'\\]|\\.)*)'|"((?:[^"\\]|\\.)*)"/g;

/**
 * PyTorch's dynamo exporter lists a node's modules as `['', 'vit', 'vit.layers.2', 'add']`: the
 * root, each module by its whole path, and the node itself.
 */
export function scopeOf(node: NodeProto): string[] | undefined {
  const literal = node.metadataProps?.find(({ key }) => key === KEY)?.value;
  if (!literal) return undefined;
  const entries = [...literal.matchAll(PYTHON_STRING)].map((match) => match[1] ?? match[2]);
  const modules = entries.slice(0, -1).filter(Boolean);
  return modules.map((module, depth) => {
    const prefix = `${modules[depth - 1]}.`;
    return depth > 0 && module.startsWith(prefix) ? module.slice(prefix.length) : module;
  });
}
