// PyTorch's dynamo exporter notes on each node the modules that it was written in: the root, each
// module by its whole path, and the node itself. They are listed as `['', 'vit', 'vit.layers.2',
// 'add']`, as are their classes, and both again as `: Net/vit: ViT/…`.
import type { Operation } from '../../model/model';
import type { NodeProto } from './messages';

const PYTHON_STRING = /'((?:[^'\\]|\\.)*)'|"((?:[^"\\]|\\.)*)"/g;

const LISTS = {
  paths: { key: 'pkg.torch.onnx.name_scopes', inNamespace: 0 },
  classes: { key: 'pkg.torch.onnx.class_hierarchy', inNamespace: 1 },
};

type Metadata = (key: string) => string | null | undefined;

/** A node's modules, outermost first. */
export function scopeOf({ metadataProps }: NodeProto): string[] | undefined {
  if (!metadataProps?.length) return undefined;
  const metadata: Metadata = (name) => metadataProps.find(({ key }) => key === name)?.value;
  const modules = listed('paths', metadata)?.filter(Boolean);
  return modules?.map((module, depth) => {
    const prefix = `${modules[depth - 1]}.`;
    return depth > 0 && module.startsWith(prefix) ? module.slice(prefix.length) : module;
  });
}

/** The class of each of those, without its package. */
export function classesOf(operation: Operation): string[] | undefined {
  const entries = operation.properties.flatMap(({ properties }) => properties);
  const metadata: Metadata = (key) => entries.find(({ name }) => name === key)?.value;
  const [paths, classes] = [listed('paths', metadata), listed('classes', metadata)];
  if (paths?.length !== classes?.length) return undefined;
  return classes?.filter((_, i) => paths?.[i]).map((name) => name.slice(name.lastIndexOf('.') + 1));
}

/** One entry for the root and for each module. */
function listed(list: keyof typeof LISTS, metadata: Metadata): string[] | undefined {
  const { key, inNamespace } = LISTS[list];
  const literal = metadata(key);
  if (literal)
    return Array.from(literal.matchAll(PYTHON_STRING), (match) => match[1] ?? match[2]).slice(
      0,
      -1,
    );
  const namespace = metadata('namespace');
  if (!namespace?.startsWith(': ')) return undefined;
  return namespace
    .split('/')
    .slice(0, -1)
    .map((segment) => segment.split(': ').at(inNamespace) ?? '');
}
