// The modules that a node was written in, from its `nn_module_stack`.
import { shortClassName } from '../entries';
import { relativePath, type Scope } from '../graph-writer';

/** `key,path,class`. The path of a slice of a list has commas of its own. */
const ENTRY = /^((?:[^,(]|\([^()]*\))*),((?:[^,(]|\([^()]*\))*),([^,]*)$/;
const MAX_ENTRY_LENGTH = 2000;

/** Undefined if the node does not say, as most in subgraphs do not. */
export function parseModuleStack(stack: string): Scope | undefined {
  if (stack === '' || stack.startsWith('_empty_nn_module_stack')) return undefined;
  const names: string[] = [];
  const classes: string[] = [];
  let outer = '';
  for (const entry of stack.split(';')) {
    const [, key, spelled, className] = ENTRY.exec(entry.slice(0, MAX_ENTRY_LENGTH)) ?? [
      '',
      '',
      '',
      '',
    ];
    const path = spelled.replace(/^L\['self'\]\.?|\.?slice\([^()]*\)|@\d+$/g, '');
    if (path === '' || path === outer) continue;
    const call = /@\d+$/.exec(key)?.[0] ?? '';
    names.push(relativePath(path, outer) + call);
    classes.push(shortClassName(className));
    outer = path;
  }
  return { names, classes };
}
