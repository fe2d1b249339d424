import type { NodeProto } from './messages';

const PYTHON_STRING = /'((?:[^'\\]|\\.)*)'|"((?:[^"\\]|\\.)*)"/g;

/** The modules that PyTorch's dynamo exporter says a node was written in, outermost first. */
export function scopeOf(node: NodeProto): string[] | undefined {
  const modules = listedPaths(node)?.slice(0, -1).filter(Boolean);
  return modules?.map((module, depth) => {
    const prefix = `${modules[depth - 1]}.`;
    return depth > 0 && module.startsWith(prefix) ? module.slice(prefix.length) : module;
  });
}

/**
 * The root, each module by its whole path, and the node itself. They are written as
 * `['', 'vit', 'vit.layers.2', 'add']`, and again as `: Net/vit: ViT/…` with their classes.
 */
function listedPaths({ metadataProps }: NodeProto): string[] | undefined {
  if (!metadataProps?.length) return undefined;
  const entry = (name: string): string =>
    metadataProps.find(({ key }) => key === name)?.value ?? '';

  const literal = entry('pkg.torch.onnx.name_scopes');
  if (literal) return [...literal.matchAll(PYTHON_STRING)].map((match) => match[1] ?? match[2]);
  const namespace = entry('namespace');
  if (!namespace.startsWith(': ')) return undefined;
  return namespace.split('/').map((segment) => segment.split(': ')[0]);
}
