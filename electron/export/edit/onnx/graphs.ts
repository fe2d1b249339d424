// Rewrites the stored graphs of an ONNX model by what the model that was read from them says.
import type { GraphProto } from '../../../formats/onnx/messages';
import { readOnnx } from '../../../formats/onnx/read';
import type { Graph, Model, Operation } from '../../../model/model';
import { rawModel } from '../../onnx/originals';
import { joinChunks } from '../../protobuf/chunks';
import type { Draft } from '../../protobuf/encode';
import { inside, rewrite, siblings, type Rule, type Rules } from '../../protobuf/rewrite';
import type { FieldRules } from '../../protobuf/rewrite';
import type { SourcedModel } from '../editor';

export interface GraphChange {
  /** The rules for the graph's fields, but for its nodes. */
  readonly rules?: FieldRules;
  readonly added?: Draft<GraphProto>;
  /** Nodes that go before all others. */
  readonly first?: Draft<GraphProto>['node'];
  /** The rule for an operation's node, if that changes. Its subgraphs are then left alone. */
  node?(operation: Operation): Rule | undefined;
}

/** The model that results from rewriting a model's file. */
export function rewritten({ source }: SourcedModel, rules: Rules, added?: object): SourcedModel {
  const bytes = joinChunks(rewrite(rawModel(source.bytes), rules, added));
  return {
    ...readOnnx({ name: '', file: bytes, folder: source.folder }),
    source: { ...source, bytes },
  };
}

/** The rule for a graph's field, which also changes the subgraphs in it at any depth. */
export function changingGraph(
  model: Model,
  graph: Graph,
  changeOf: (graph: Graph) => GraphChange,
): Rule {
  const change = changeOf(graph);

  function subgraphsOf({ subgraphs }: Operation): Rule {
    const ruleFor = (name: string): Rule | undefined => {
      const inner = subgraphs.map((id) => model.graphs[id]).find((each) => each.name === name);
      return inner && changingGraph(model, inner, changeOf);
    };
    const attribute: Rule = (field, index) => {
      const name = field.message?.text('name') ?? '';
      const graphs: Rule = (each, i) => ruleFor(`${name}[${i}]`)?.(each, i);
      return inside({ g: ruleFor(name), graphs })(field, index);
    };
    return inside({ attribute });
  }

  const node: Rule = (field, index) => {
    const operation: Operation | undefined = model.operations[graph.operations[index]];
    if (!operation) return undefined;
    const inner = operation.subgraphs.length > 0 ? subgraphsOf(operation) : undefined;
    const replacement = (change.node?.(operation) ?? inner)?.(field, index);
    if (index > 0 || !change.first?.length) return replacement;
    return [...siblings(field, { node: change.first }), ...(replacement ?? [field.whole])];
  };
  return inside({ ...change.rules, node }, change.added);
}

/** The model with its main graph and that one's subgraphs changed. */
export function withGraphs(
  model: SourcedModel,
  changeOf: (graph: Graph) => GraphChange,
  further: FieldRules = {},
): SourcedModel {
  const graph = changingGraph(model, model.graphs[model.mainGraph], changeOf);
  return rewritten(model, { ...further, graph });
}

export function functionGraphs({ graphs }: Model): Graph[] {
  return graphs.filter(({ tag }) => tag === 'function');
}
