/** The prefixes of a primitive's name in unspecialised graphs, and that of a built-in function. */
const PREFIX = /^(S[-_]Prim[-_]|PrimFunc_|MetaFuncGraph::)/;

export function withoutPrefix(name: string): string {
  return name.replace(PREFIX, '');
}
