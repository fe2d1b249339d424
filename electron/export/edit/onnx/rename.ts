import type { RenameEdit } from '../../../contract/edits-api';
import type { RawMessage } from '../../../io/protobuf/raw-message';
import { nameOf } from '../../onnx/originals';
import { inside, mentioning, replaceText, type Rule } from '../../protobuf/rewrite';
import { nameTaken, unknownName, type SourcedModel } from '../editor';
import { rewritten } from './graphs';

/** Functions have names of their own, and get the value by position. */
export function rename(model: SourcedModel, { from, to }: RenameEdit): SourcedModel {
  const { inputs, outputs, weights } = model.graphs[model.mainGraph];
  const defaults = weights.filter((id) => model.values[id].isOverridable);
  const known = [...inputs, ...defaults, ...outputs].map((id) => model.values[id].name);
  if (!known.includes(from)) throw unknownName('input or output', from, known);

  const naming = (replacement: string): Rule =>
    replaceText((name) => {
      if (name === to) throw nameTaken(to, 'a graph and its subgraphs');
      return name === from ? replacement : undefined;
    });
  const mentioned = (rule: Rule): Rule => mentioning([from, to], rule);

  function graphRule(name: Rule): Rule {
    const named = mentioned(inside({ name }));
    // A subgraph may hide the value behind an input or a weight of its own.
    const subgraph: Rule = (field, index) =>
      graphRule(declares(field.message, from) ? naming(from) : name)(field, index);
    const node = inside({
      input: name,
      output: name,
      attribute: mentioned(inside({ g: subgraph, graphs: subgraph })),
      deviceConfigurations: inside({ shardingSpec: inside({ tensorName: name }) }),
    });
    return inside({
      node: mentioned(node),
      input: named,
      output: named,
      valueInfo: named,
      initializer: named,
      sparseInitializer: inside({ values: named }),
      quantizationAnnotation: inside({
        tensorName: name,
        quantParameterTensorNames: inside({ value: name }),
      }),
    });
  }

  const name = naming(to);
  const [graph, binding] = [graphRule(name), inside({ key: name, value: name })];
  const trainingInfo = inside({
    initialization: graph,
    algorithm: graph,
    initializationBinding: binding,
    updateBinding: binding,
  });
  return rewritten(model, { graph, trainingInfo });
}

function declares(graph: RawMessage | undefined, name: string): boolean {
  const lists = ['input', 'initializer', 'sparseInitializer'];
  return lists.some((list) => graph?.messages(list).some((each) => nameOf(each) === name));
}
