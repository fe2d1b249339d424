// A model of any type, and pipelines, which are made of whole models.
import families from '#resources/operators/coreml-models.json';
import type { ElementRef } from '../../contract/element';
import type { Attribute } from '../../model/attribute';
import type { Graph, Operation, PropertyGroup } from '../../model/model';
import { NameScope } from '../../model/name-scope';
import { binding, propertyGroup } from '../../model/properties';
import type { MutableValue } from '../../model/rows';
import { tensorIn } from '../../model/value-type';
import { OperatorTable } from '../operator-table';
import { undefinedValue } from '../warnings';
import type { Context, Site } from './context';
import { describeFeature, interfaceOf } from './features';
import { mappingOf } from './mapping';
import { TreeNodeBehavior, contentOf, networkOf, pipelineOf, schema } from './messages';
import type { FeatureProto, ModelProto, TreeNodeProto, TreesProto } from './messages';
import { asHint } from './network/blob-types';
import { readNetwork } from './network/network';
import { readParameters } from './parameters';
import { stepOf } from './paths/path';
import type { PathNode } from './paths/path-node';
import { readProgram } from './program/program';
import { modelProperties } from './properties';

const OPERATORS = new OperatorTable(families, { mappingOf });

/** Returns the graph that the model starts at. */
export function readModel(context: Context, model: ModelProto, site: Site): Graph {
  const network = networkOf(model);
  if (model.mlProgram) return readProgram(context, model, model.mlProgram, site);
  if (network) return readNetwork(context, model, network, site);

  // Any other model is one step, and so reads like a pipeline of only itself.
  const pipeline = pipelineOf(model);
  const graph = context.builder.addGraph({
    name: pipeline ? stepOf({ type: 'pipeline' }) : 'model',
    operationTag: pipeline && 'model',
    parent: site.parent,
  });
  const steps = new Steps(context, graph, model);
  if (pipeline) {
    const place = context.paths.add(
      site.place,
      { type: 'pipeline' },
      { kind: 'graph', id: graph.id },
    );
    pipeline.models?.forEach((member, i) =>
      steps.addMember(member, pipeline.names?.[i] || `model${i}`, place),
    );
  } else {
    steps.add(model, '');
  }
  steps.finish();
  return graph;
}

/** Fills a graph with models, which connect by the names of their features. */
class Steps {
  private readonly features = new NameScope();

  constructor(
    private readonly context: Context,
    private readonly graph: Graph,
    private readonly whole: ModelProto,
  ) {
    const { input, state } = interfaceOf(whole);
    for (const feature of [...(input ?? []), ...(state ?? [])]) this.define(feature, 'input');
  }

  addMember(model: ModelProto, name: string, pipeline: PathNode): void {
    const operation = this.add(model, name);
    const parent: ElementRef = { kind: 'operation', id: operation.id };
    const place = this.context.paths.add(pipeline, { type: 'model', name }, parent);
    if (operation.operator.trait !== 'implied') return;
    const { values } = this.context.builder;
    for (const id of operation.outputs) values[id].type = asHint(values[id].type);
    // An image of flexible size becomes the tensor that the model sees, so that its size can be set.
    for (const id of readModel(this.context, model, { parent, place }).inputs) {
      const [{ type }, feature] = [values[id], this.features.find(values[id].name)];
      const isImage = feature?.origin === 'input' && feature.type?.kind === 'other';
      if (isImage && tensorIn(type)?.defaultShape) feature.type = type;
    }
  }

  add(model: ModelProto, name: string): Operation {
    const { builder } = this.context;
    const notes = model.compiled?.notes ?? this.context.notes;
    const error = model === this.whole ? undefined : errorOf(model);
    const operator = OPERATORS.get(error ? 'unreadable' : (model.Type ?? 'unknown'));
    const { input, state, output } = interfaceOf(model);
    const described = [...(input ?? []), ...(state ?? [])].map((feature) => this.use(feature));
    const features = [...described, ...this.thresholdsOf(model, described)];

    const type = schema.type('coreml.Model').fields[operator.name]?.resolvedType;
    const isListed = operator.trait !== 'implied' && !model.compiled?.isPrivate;
    const { attributes, tables } = readParameters(isListed ? type : null, contentOf(model), notes);
    const weights = tables.map((table) =>
      builder.addWeight(this.graph, { ...table, name: `${name || operator.name}.${table.name}` }),
    );
    const trees = describeTrees(
      (model.treeEnsembleClassifier ?? model.treeEnsembleRegressor)?.treeEnsemble,
    );

    const operation = builder.addOperation(this.graph, {
      name,
      operator,
      inputs: [...features, ...weights].map(({ id }) => id),
      inputNames: [...features.map(() => 'feature'), ...tables.map((table) => table.name)],
      outputs: (output ?? []).map((feature) => this.define(feature, 'result').id),
      attributes: [...trees.attributes, ...attributes],
      properties: [
        ...(model === this.whole ? [] : modelProperties(model, notes)),
        ...trees.properties,
      ],
    });
    const gap = error ? `is not shown: ${error}` : unreadPartOf(model);
    if (gap)
      builder.warn(`${name || 'The model'} ${gap}.`, { kind: 'operation', id: operation.id });
    return operation;
  }

  finish(): void {
    for (const feature of interfaceOf(this.whole).output ?? []) {
      this.graph.outputs.push(this.use(feature).id);
    }
  }

  /** A detector's suppression reads thresholds from its pipeline, even if it describes none. */
  private thresholdsOf(
    { nonMaximumSuppression: step }: ModelProto,
    described: readonly MutableValue[],
  ): MutableValue[] {
    return [step?.iouThresholdInputFeatureName, step?.confidenceThresholdInputFeatureName]
      .flatMap((name) => (name && this.features.find(name)) || [])
      .filter((value) => !described.includes(value));
  }

  private define(feature: FeatureProto, origin: 'input' | 'result'): MutableValue {
    const value = this.context.builder.addValue(this.graph, feature.name ?? '', origin);
    describeFeature(value, feature);
    return this.features.define(value);
  }

  private use(feature: FeatureProto): MutableValue {
    const name = feature.name ?? '';
    const { features, context, graph } = this;
    return features.find(name) ?? features.define(undefinedValue(context.builder, graph, name));
  }
}

/** Why a stage of a pipeline cannot be read. */
function errorOf({ compiled, mlProgram }: ModelProto): string | undefined {
  const isEmpty = mlProgram && !mlProgram.functions?.length;
  return compiled?.error ?? (isEmpty ? 'its ML Program has no function' : undefined);
}

function unreadPartOf({ Type, compiled }: ModelProto): string | undefined {
  if (!Type) return 'is of a type that Netloupe does not know';
  return compiled?.isPrivate
    ? "has its parameters in the compiler's private form, so they are not shown"
    : undefined;
}

const COMPARISONS: Partial<Record<number, string>> = {
  [TreeNodeBehavior.BranchOnValueLessThanEqual]: '≤',
  [TreeNodeBehavior.BranchOnValueLessThan]: '<',
  [TreeNodeBehavior.BranchOnValueGreaterThanEqual]: '≥',
  [TreeNodeBehavior.BranchOnValueGreaterThan]: '>',
  [TreeNodeBehavior.BranchOnValueEqual]: '=',
  [TreeNodeBehavior.BranchOnValueNotEqual]: '≠',
};

/** The size of an ensemble, and each of its nodes as a rule. */
function describeTrees(ensemble: TreesProto | null | undefined): {
  attributes: Attribute[];
  properties: PropertyGroup[];
} {
  if (!ensemble) return { attributes: [], properties: [] };
  const nodes = ensemble.nodes ?? [];
  return {
    attributes: [
      { name: 'trees', value: new Set(nodes.map(({ treeId }) => String(treeId ?? 0))).size },
      { name: 'nodes', value: nodes.length },
      { name: 'leaves', value: nodes.filter(isLeaf).length },
    ],
    properties: binding(
      propertyGroup(
        'Tree nodes',
        nodes.map((node) => [
          `tree ${String(node.treeId ?? 0)}, node ${String(node.nodeId ?? 0)}`,
          ruleOf(node),
        ]),
      ),
    ),
  };
}

function isLeaf({ nodeBehavior }: TreeNodeProto): boolean {
  return nodeBehavior === TreeNodeBehavior.LeafNode;
}

/** `x[3] ≤ 0.5 ? 1 : 2`, which names the nodes that follow; or for a leaf `y[0] += 0.25`. */
function ruleOf(node: TreeNodeProto): string {
  if (isLeaf(node)) {
    const terms = node.evaluationInfo?.map(
      ({ evaluationIndex, evaluationValue }) =>
        `y[${String(evaluationIndex ?? 0)}] += ${evaluationValue ?? 0}`,
    );
    return terms?.join(', ') || 'leaf';
  }
  const comparison = COMPARISONS[node.nodeBehavior ?? 0] ?? '(unknown test)';
  const test = `x[${String(node.branchFeatureIndex ?? 0)}] ${comparison} ${node.branchFeatureValue ?? 0}`;
  const orMissing = node.missingValueTracksTrueChild ? ' or missing' : '';
  return `${test}${orMissing} ? ${String(node.trueChildNodeId ?? 0)} : ${String(node.falseChildNodeId ?? 0)}`;
}
