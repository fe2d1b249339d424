import type { DecodingNotes } from '../../io/protobuf/decode';
import type { Attribute, AttributeValue } from '../../model/attribute';
import type { Tensor } from '../../model/tensor/tensor';
import { readAttribute, subgraphsOf } from './attributes';
import { constantTensor } from './constants';
import type { AttributeProto, GraphProto } from './messages';
import type { TensorReader } from './tensors';

/** All that a node's list of attributes holds. */
export interface NodeAttributes {
  readonly attributes: readonly Attribute[];
  readonly subgraphs: readonly (readonly [name: string, graph: GraphProto])[];
  /** What the node yields, if it is a Constant. */
  readonly constant: Tensor | undefined;
  readonly faults: readonly (readonly [name: string, fault: string])[];
}

export function readNodeAttributes(
  protos: readonly AttributeProto[],
  isStandard: boolean,
  { notes, tensors }: { notes: DecodingNotes; tensors: TensorReader },
): NodeAttributes {
  const attributes: Attribute[] = [];
  const subgraphs: [string, GraphProto][] = [];
  const faults: [string, string][] = [];
  for (const proto of protos) {
    const damage = notes.damage(proto);
    const held = damage ? undefined : subgraphsOf(proto);
    if (held) {
      subgraphs.push(...held);
      continue;
    }
    const attribute: Attribute = damage
      ? { name: proto.name ?? '', value: { kind: 'unreadable', fault: damage } }
      : readAttribute(proto, tensors, isStandard);
    attributes.push(attribute);
    const fault = faultOf(attribute.value);
    if (fault) faults.push([attribute.name, fault]);
  }
  // Writers sort attributes by name, which would put an If's branches the wrong way round.
  subgraphs.sort(([a], [b]) => Number(b === 'then_branch') - Number(a === 'then_branch'));
  return { attributes, subgraphs, constant: constantTensor(attributes), faults };
}

function faultOf(value: AttributeValue): string | undefined {
  if (typeof value !== 'object') return undefined;
  if (Array.isArray(value)) {
    return typeof value[0] === 'object' ? value.map(faultOf).find(Boolean) : undefined;
  }
  if (value.kind === 'unreadable') return value.fault;
  return value.kind === 'tensor' ? value.tensor.fault : undefined;
}
