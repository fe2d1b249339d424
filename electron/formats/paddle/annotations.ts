// Paddle keeps notes for itself among an operation's attributes. They say nothing of what it computes.
import { plainText, formatAttribute, type Attribute } from '../../model/attribute';
import type { Operation, Property } from '../../model/model';

export const TRACEBACK = 'op_callstack';

const SCOPES = new Set(['struct_name', 'op_namescope']);
const BOOKKEEPING = new Set([
  'op_role',
  'op_role_var',
  'op_device',
  'with_quant_attr',
  'use_cudnn',
  'use_mkldnn',
  'use_onednn',
  'mkldnn_data_type',
  'onednn_data_type',
  'use_quantizer',
  'use_addto',
  'exhaustive_search',
  'workspace_size_MB',
  'force_cpu',
  'place',
  'place_type',
  'origin_id',
  'stop_gradient',
]);
const MAX_LISTED = 16;

export type Annotated = Pick<Operation, 'attributes' | 'properties' | 'scope'>;

/** Takes the scope and the bookkeeping out of the attributes of one program's operations. */
export class Annotator {
  private readonly scopes = new Map<string, string[]>();

  annotate(all: readonly Attribute[]): Annotated {
    const attributes: Attribute[] = [];
    const notes: Property[] = [];
    let scope: string[] | undefined;
    for (const attribute of all) {
      const { name, value } = attribute;
      if (SCOPES.has(name)) scope = this.scopeAt(plainText(value)) ?? scope;
      if (SCOPES.has(name) || BOOKKEEPING.has(name)) notes.push(propertyOf(attribute));
      else attributes.push(attribute);
    }
    const properties = notes.length > 0 ? [{ title: 'Bookkeeping', properties: notes }] : [];
    return { scope, attributes, properties };
  }

  /**
   * Paddle counts like layers as `Block`, `Block_1`, `Block_2`. Once all are known, the first gets
   * its number too, so that together they read as `Block_0–2`.
   */
  numberFirstSiblings(): void {
    const seconds = new Set<string>();
    const pathTo = (scope: string[], depth: number): string => scope.slice(0, depth + 1).join('/');
    for (const scope of this.scopes.values()) {
      scope.forEach((name, depth) => name.endsWith('_1') && seconds.add(pathTo(scope, depth)));
    }
    for (const scope of this.scopes.values()) {
      for (let depth = scope.length - 1; depth >= 0; depth--) {
        if (seconds.has(`${pathTo(scope, depth)}_1`)) scope[depth] += '_0';
      }
    }
  }

  private scopeAt(path: string): string[] | undefined {
    if (path.length <= 1) return undefined;
    let scope = this.scopes.get(path);
    if (!scope) this.scopes.set(path, (scope = path.split('/').filter(Boolean)));
    return scope;
  }
}

function propertyOf(attribute: Attribute): Property {
  return { name: attribute.name, value: formatAttribute(attribute, MAX_LISTED) };
}
