import type { DecodingNotes } from '../../io/protobuf/decode';
import type { ModelBuilder } from '../../model/builder';
import type { Value } from '../../model/model';
import type { AttributeReader } from './attributes';
import type { Bindings } from './bindings';
import type { Library } from './library';
import type { NodeProto } from './messages';
import type { Definitions } from './operators';
import type { Variables } from './variables';

/** The state that a graph and its functions share. */
export interface Context {
  readonly builder: ModelBuilder;
  readonly notes: DecodingNotes;
  readonly attributes: AttributeReader;
  readonly library: Library;
  readonly definitions: Definitions;
  readonly variables: Variables;
  readonly bindings: Bindings;
  /** The values of each node, as far as their graphs have been added. */
  readonly results: Map<NodeProto, readonly Value[]>;
  /** Throws once the nodes have more results than their file could make use of. */
  readonly allowResults: (node: NodeProto, count: number) => void;
  /** Old graphs wrote an unknown shape as they wrote a scalar's. */
  readonly hasAmbiguousScalars: boolean;
}
