import { schema, type ModelProto } from '../../formats/onnx/messages';
import type { ByteSource } from '../../io/byte-source';
import { InputError } from '../../io/input-error';
import { RawMessage, type RawField } from '../../io/protobuf/raw-message';
import { cached } from '../../model/memoize';
import { NONE, type Graph, type GraphId, type Model, type Operation } from '../../model/model';

export function rawModel(source: ByteSource): RawMessage {
  return RawMessage.of(source, schema, 'onnx.ModelProto');
}

/** Finds the stored messages that a model's elements were read from. */
export class Originals {
  readonly model: RawMessage;

  /** A function's message stands for its graph. */
  readonly graph = cached((id: GraphId): RawMessage => {
    const message = this.find(this.read.graphs[id]);
    if (message) return message;
    throw new InputError(`no part can be cut from “${this.read.graphs[id].name}”`);
  });

  private readonly byName = cached((graph: GraphId) =>
    cached((list: string) => {
      const fields = this.graph(graph).all(list);
      return new Map(fields.map((field) => [nameOf(field.message), field]));
    }),
  );

  private readonly nodesOf = cached((graph: GraphId) => {
    const stored = this.graph(graph).all('node');
    return new Map(this.read.graphs[graph].operations.map((id, index) => [id, stored[index]]));
  });

  constructor(
    private readonly read: Model,
    source: ByteSource,
  ) {
    this.model = rawModel(source);
  }

  get irVersion(): number {
    const { irVersion }: ModelProto = this.model.decode(({ name }) => name === 'irVersion');
    return irVersion?.toNumber() ?? 0;
  }

  node({ id, graph }: Operation): RawField {
    const node = this.nodesOf(graph).get(id);
    if (!node) throw new InputError('one of its operations is damaged in the file');
    return node;
  }

  /** Finds a field by name. Of several with one name, the last is the one that is read. */
  named(graph: GraphId, list: string, name: string): RawField | undefined {
    return this.byName(graph)(list).get(name);
  }

  private find(graph: Graph): RawMessage | undefined {
    const { read, model } = this;
    if (graph.id === read.mainGraph) return model.message('graph');
    if (graph.owner === NONE) {
      const functions = read.graphs.filter(({ tag }) => tag === 'function');
      return model.all('functions')[functions.indexOf(graph)]?.message;
    }
    const { message } = this.node(read.operations[graph.owner]);
    for (const attribute of message?.messages('attribute') ?? []) {
      const name = attribute.text('name');
      if (name === graph.name) return attribute.message('g');
      const listed = attribute.messages('graphs').find((_, i) => `${name}[${i}]` === graph.name);
      if (listed) return listed;
    }
    return undefined;
  }
}

/** The name of the value that a weight, a declaration or an annotation is about. */
export function nameOf(message: RawMessage | undefined): string {
  const isSparse = message?.type.name === 'SparseTensorProto';
  const key = message?.type.name === 'TensorAnnotation' ? 'tensorName' : 'name';
  return (isSparse ? message.message('values') : message)?.text(key) ?? '';
}
