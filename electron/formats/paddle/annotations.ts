// Paddle keeps notes for itself among an operation's attributes. They say nothing of what it computes.
import { formatAttribute, type Attribute } from '../../model/attribute';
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
const MOST_LISTED = 16;

export type Annotated = Pick<Operation, 'attributes' | 'properties' | 'scope' | 'readDefinedAt'>;

/** Takes an operation's scope and bookkeeping out of its attributes. */
export function annotate(
  all: readonly Attribute[],
  readDefinedAt: Operation['readDefinedAt'],
): Annotated {
  const attributes: Attribute[] = [];
  const properties: Property[] = [];
  let scope: string[] | undefined;
  for (const attribute of all) {
    const { name, value } = attribute;
    if (SCOPES.has(name) && typeof value === 'string') {
      if (value.length > 1) scope = value.split('/').filter(Boolean);
    } else if (BOOKKEEPING.has(name)) {
      properties.push({ name, value: formatAttribute(attribute, MOST_LISTED) });
    } else {
      attributes.push(attribute);
    }
  }
  return {
    scope,
    attributes,
    readDefinedAt,
    properties: properties.length > 0 ? [{ title: 'Bookkeeping', properties }] : [],
  };
}
