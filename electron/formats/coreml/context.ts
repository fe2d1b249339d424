import type { ElementRef } from '../../contract/element';
import type { DecodingNotes } from '../../io/protobuf/decode';
import type { ModelBuilder } from '../../model/builder';
import type { Graph } from '../../model/model';
import type { MutableValue } from '../../model/rows';
import type { PathIndex } from './paths/path-index';
import type { Place } from './paths/place';
import type { BlobFiles } from './program/blob-files';

/** What all parts of one Core ML model share while it is read. */
export interface Context {
  readonly builder: ModelBuilder;
  readonly paths: PathIndex;
  readonly notes: DecodingNotes;
  readonly blobs: BlobFiles;
}

/** Where a model goes: at the top, into a pipeline, or into a delegate. */
export interface Site {
  readonly parent: ElementRef;
  /** That of a pipeline's model. */
  readonly place?: Place;
  /** Of a program's functions, read only this one. */
  readonly onlyFunction?: string;
}

/** Stands in for a name that is read but that nothing defines. */
export function undefinedValue(builder: ModelBuilder, graph: Graph, name: string): MutableValue {
  const value = builder.addValue(graph, name, 'undefined');
  builder.warnOfDefect(`“${name}” is read, but nothing defines it.`, {
    kind: 'value',
    id: value.id,
  });
  return value;
}
