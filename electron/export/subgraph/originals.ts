import { schema, type ModelProto } from '../../formats/onnx/messages';
import type { ByteSource } from '../../io/byte-source';
import { InputError } from '../../io/input-error';
import { RawMessage, type RawField } from '../../io/protobuf/raw-message';
import { WireCursor } from '../../io/protobuf/wire';
import { NONE, type Graph, type GraphId, type Model, type Operation } from '../../model/model';

/** Finds the stored messages that a model's elements were read from. */
export class Originals {
  readonly model: RawMessage;

  private readonly graphs = new Map<GraphId, RawMessage>();
  private readonly nodes = new Map<GraphId, Map<number, RawField>>();
  private readonly byName = new Map<string, Map<string, RawField>>();

  constructor(
    private readonly read: Model,
    source: ByteSource,
  ) {
    const whole = { start: 0, end: source.size };
    this.model = new RawMessage(new WireCursor(source), schema.type('onnx.ModelProto'), [whole]);
  }

  get irVersion(): number {
    const bytes = this.model.bytesOf(({ name }) => name === 'irVersion');
    const { irVersion }: ModelProto = schema.decode(this.model.type, bytes);
    return irVersion?.toNumber() ?? 0;
  }

  /** A function's message stands for its graph. */
  graph(graph: Graph): RawMessage {
    const message = this.graphs.get(graph.id) ?? this.find(graph);
    if (!message) throw new InputError(`no part can be cut from “${graph.name}”`);
    this.graphs.set(graph.id, message);
    return message;
  }

  node({ id, graph }: Operation): RawField {
    let nodes = this.nodes.get(graph);
    if (!nodes) {
      const home = this.read.graphs[graph];
      const stored = this.graph(home).all('node');
      nodes = new Map(home.operations.map((each, index) => [each, stored[index]]));
      this.nodes.set(graph, nodes);
    }
    const node = nodes.get(id);
    if (!node) throw new InputError('one of its operations is damaged in the file');
    return node;
  }

  /** Finds a field by name. Of several with one name, the last is the one that is read. */
  named(graph: GraphId, list: string, name: string): RawField | undefined {
    const key = `${graph} ${list}`;
    let entries = this.byName.get(key);
    if (!entries) {
      const fields = this.graph(this.read.graphs[graph]).all(list);
      entries = new Map(fields.map((field) => [nameOf(field.message), field]));
      this.byName.set(key, entries);
    }
    return entries.get(name);
  }

  private find(graph: Graph): RawMessage | undefined {
    const { read, model } = this;
    if (graph.id === read.mainGraph) return model.message('graph');
    if (graph.owner === NONE) {
      const functions = read.graphs.filter(({ tag }) => tag === 'function');
      return model.all('functions')[functions.indexOf(graph)]?.message;
    }
    for (const attribute of this.node(read.operations[graph.owner]).message?.messages(
      'attribute',
    ) ?? []) {
      const name = attribute.text('name');
      if (name === graph.name) return attribute.message('g');
      const listed = attribute.messages('graphs').find((_, i) => `${name}[${i}]` === graph.name);
      if (listed) return listed;
    }
    return undefined;
  }
}

function nameOf(message: RawMessage | undefined): string {
  const isSparse = message?.type.name === 'SparseTensorProto';
  const key = message?.type.name === 'TensorAnnotation' ? 'tensorName' : 'name';
  return (isSparse ? message.message('values') : message)?.text(key) ?? '';
}
