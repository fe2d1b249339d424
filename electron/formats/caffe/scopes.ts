// Modules are a habit of naming, `conv3_1/expand`, which layers that work in place often break.
import type { Layer } from './layers';
import { typeOf } from './operators';

type Scope = readonly string[] | undefined;

/** For each layer, the modules that it lies in, or undefined if its name does not tell. */
export function scopesOf(layers: readonly Layer[]): Scope[] {
  const modules = new Set(layers.map(({ name }) => name.split('/').slice(0, -1).join('/')));
  const ofBlobs = new Map<string, Scope>();

  function stated({ name, type }: Layer): Scope {
    // Caffe names a Split by joining the names of a blob and a layer.
    if (name === '' || typeOf(type) === 'Split') return undefined;
    const parts = name.split('/');
    if (parts.length > 1) return parts.slice(0, -1);
    return modules.has(name) ? parts : undefined;
  }

  return layers.map((layer) => {
    const { bottoms, tops } = layer;
    const isInPlace = tops.length > 0 && tops[0] === bottoms[0];
    const scope = (isInPlace ? ofBlobs.get(tops[0]) : undefined) ?? stated(layer);
    for (const top of tops) ofBlobs.set(top, scope);
    return scope;
  });
}
