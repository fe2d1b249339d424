// A graph's nodes as columns, with their edges still by name.
import type { ByteStringId, ByteTable } from '../../io/byte-table';
import type { DecodingNotes } from '../../io/protobuf/decode';
import { FieldScanner, tagOf } from '../../io/protobuf/scan';
import type { Attribute, AttributeValue } from '../../model/attribute';
import type { OperationKind } from '../../model/builder';
import { IdLists } from '../../model/id-lists';
import { NONE } from '../../model/model';
import type { Tensor } from '../../model/tensor/tensor';
import { constantTensor, isMistyped, readAttribute, subgraphsOf } from './attributes';
import type { FunctionTable } from './functions';
import { schema } from './messages';
import type { AttributeProto, FunctionProto, GraphProto, NodeProto } from './messages';
import { domainName, type Opsets } from './operators';
import { STANDARD_DOMAIN } from './opset';
import { nodeProperties } from './properties';
import type { TensorReader } from './tensors';
import { scopeOf } from './torch-modules';

export type NodeKind = OperationKind & NodeAttributes;

export interface Nodes {
  readonly names: ByteStringId[];
  readonly kinds: NodeKind[];
  /** Interned names, and `NONE` for an empty one. */
  readonly inputs: IdLists;
  readonly outputs: IdLists;
}

interface Context {
  readonly notes: DecodingNotes;
  readonly tensors: TensorReader;
  readonly functions: FunctionTable;
  readonly opsets: Opsets;
}

const NODE = schema.type('onnx.NodeProto');
const [INPUT, OUTPUT, NAME] = ['input', 'output', 'name'].map((field) => tagOf(NODE, field));

/** Reads the nodes of the graphs that share one set of imports. */
export class NodeReader {
  private readonly scanner = new FieldScanner();
  /** A rest that has further names is not in the usual order, and is left to the decoder. */
  private readonly kinds = schema.sharing(NODE, (rest: NodeProto) =>
    rest.input?.length || rest.output?.length || rest.name != null ? undefined : this.kindOf(rest),
  );

  constructor(
    private readonly context: Context,
    private readonly names: ByteTable,
  ) {}

  read(graph: GraphProto | FunctionProto): Nodes {
    const { names } = this;
    const nodes: Nodes = { names: [], kinds: [], inputs: new IdLists(), outputs: new IdLists() };
    const intern = (name: string): ByteStringId => (name === '' ? NONE : names.internText(name));
    const take = (bytes: Buffer, start: number, end: number): boolean =>
      this.scan(nodes, bytes, start, end);
    for (const node of this.context.notes.each(graph, 'node', take)) {
      nodes.inputs.addRow(node.input?.map(intern) ?? []);
      nodes.outputs.addRow(node.output?.map(intern) ?? []);
      nodes.names.push(names.addText(node.name ?? ''));
      nodes.kinds.push(this.kindOf(node));
    }
    return nodes;
  }

  private scan(nodes: Nodes, bytes: Buffer, start: number, end: number): boolean {
    const { scanner } = this;
    scanner.reset(bytes, start, end);
    while (scanner.take(INPUT) || scanner.take(OUTPUT));
    const nameStart = scanner.take(NAME) ? scanner.start : scanner.end;
    const nameEnd = scanner.end;
    const kind = this.kinds.of(bytes, nameEnd, end);
    if (!kind) return false;

    for (scanner.reset(bytes, start, end); ;) {
      const list = scanner.take(INPUT) ? nodes.inputs : scanner.take(OUTPUT) && nodes.outputs;
      if (!list) break;
      const isEmpty = scanner.start === scanner.end;
      list.push(isEmpty ? NONE : this.names.internName(bytes, scanner.start, scanner.end));
    }
    nodes.inputs.endRow();
    nodes.outputs.endRow();
    nodes.names.push(this.names.addName(bytes, nameStart, nameEnd));
    nodes.kinds.push(kind);
    return true;
  }

  private kindOf(node: NodeProto): NodeKind {
    const { functions, opsets } = this.context;
    const domain = domainName(node.domain);
    const callee = functions.calledBy(node);
    const isStandard = !callee && domain === STANDARD_DOMAIN;
    return {
      operator: callee?.operator ?? opsets.operator(domain, node.opType ?? ''),
      callee: callee?.graph.id,
      scope: scopeOf(node),
      properties: nodeProperties(node),
      ...readNodeAttributes(node.attribute ?? [], isStandard, this.context),
    };
  }
}

/** All that a node's list of attributes holds. */
interface NodeAttributes {
  readonly attributes: readonly Attribute[];
  readonly subgraphs: readonly (readonly [name: string, graph: GraphProto])[];
  /** The tensor that the node yields, if it is a Constant. */
  readonly constant: Tensor | undefined;
  readonly errors: readonly (readonly [name: string, error: string])[];
  /** The names of those that state no type, or another than their value has. */
  readonly mistyped: readonly string[];
}

function readNodeAttributes(
  protos: readonly AttributeProto[],
  isStandard: boolean,
  { notes, tensors }: { notes: DecodingNotes; tensors: TensorReader },
): NodeAttributes {
  const attributes: Attribute[] = [];
  const subgraphs: [string, GraphProto][] = [];
  const errors: [string, string][] = [];
  for (const proto of protos) {
    const damage = notes.damage(proto);
    const held = damage ? undefined : subgraphsOf(proto);
    if (held) {
      subgraphs.push(...held);
      continue;
    }
    const attribute: Attribute = damage
      ? { name: proto.name ?? '', value: { kind: 'unreadable', error: damage } }
      : readAttribute(proto, tensors, isStandard);
    attributes.push(attribute);
    const error = errorOf(attribute.value);
    if (error) errors.push([attribute.name, error]);
  }
  // Writers sort attributes by name, which would put an If's branches the wrong way round.
  subgraphs.sort(([a], [b]) => Number(b === 'then_branch') - Number(a === 'then_branch'));
  const mistyped = protos
    .filter((each) => !notes.damage(each) && isMistyped(each))
    .map(({ name }) => name ?? '');
  return { attributes, subgraphs, constant: constantTensor(attributes), errors, mistyped };
}

function errorOf(value: AttributeValue): string | undefined {
  if (typeof value !== 'object') return undefined;
  if (Array.isArray(value)) {
    return typeof value[0] === 'object' ? value.map(errorOf).find(Boolean) : undefined;
  }
  if (value.kind === 'unreadable') return value.error;
  return value.kind === 'tensor' ? value.tensor.error : undefined;
}
