// A file's models, with those in its pipelines, as far as the checks need their messages.
import type { Graph, Model, Operation, Value } from '../../../model/model';
import type { Interface } from '../features';
import { ArrayMapping, networkOf, pipelineOf } from '../messages';
import type { DescriptionProto, FeatureProto, ModelProto } from '../messages';
import { needsOf, type Need } from './needs';

export interface Part {
  readonly kind: 'program' | 'network' | 'pipeline' | 'other';
  readonly version: number;
  readonly description: DescriptionProto;
  readonly needs: readonly Need[];
  /** A program's functions, with their opsets. */
  readonly opsets: ReadonlyMap<string, string>;
  readonly isCompiled: boolean;
  /** A network whose blobs all have five axes. */
  readonly isRankFive: boolean;
  /** Its outermost graphs, the default one first. */
  readonly graphs: readonly Graph[];
  /** The operation that it is in its pipeline. */
  readonly stage?: Operation;
  readonly members: readonly Part[];
}

/** A graph that a description is about. */
export interface Entry {
  readonly features: Interface;
  /** Undefined for a stage that is one step, and for a function that is missing or was not read. */
  readonly graph: Graph | undefined;
}

export function partOf(
  model: Pick<Model, 'graphs' | 'operations'>,
  proto: ModelProto,
  graphs: readonly Graph[],
  stage?: Operation,
): Part {
  const [network, pipeline] = [networkOf(proto), pipelineOf(proto)];
  const stages = graphs.at(0)?.operations.map((id) => model.operations[id]) ?? [];
  const functions = proto.mlProgram?.functions ?? [];
  return {
    kind: proto.mlProgram ? 'program' : network ? 'network' : pipeline ? 'pipeline' : 'other',
    version: proto.specificationVersion ?? 0,
    description: proto.description ?? {},
    needs: needsOf(proto),
    opsets: new Map(functions.map(({ key, value }) => [key ?? '', value?.opset ?? ''])),
    isCompiled:
      proto.compiled !== undefined ||
      functions.some(({ value }) => value?.opset?.startsWith('ios')),
    isRankFive:
      network !== undefined && network.arrayInputShapeMapping !== ArrayMapping.EXACT_ARRAY_MAPPING,
    graphs,
    stage,
    members: (pipeline?.models ?? []).map((member, i) => {
      const inner = stages[i].subgraphs.map((id) => model.graphs[id]);
      return partOf(model, member, inner, stages[i]);
    }),
  };
}

export function withMembers(part: Part): Part[] {
  return [part, ...part.members.flatMap(withMembers)];
}

export function entriesOf({ description, graphs }: Part): Entry[] {
  if (!description.functions?.length) return [{ features: description, graph: graphs.at(0) }];
  return description.functions.map((features) => ({
    features,
    graph: graphs.find(({ entryName }) => entryName === features.name),
  }));
}

/** The input, state or output of a graph that a feature stands for. */
export function valueOf(
  { values }: Model,
  graph: Graph | undefined,
  { name }: FeatureProto,
): Value | undefined {
  const ends = graph ? [...graph.inputs, ...graph.outputs] : [];
  return ends.map((id) => values[id]).find((value) => value.name === name);
}
