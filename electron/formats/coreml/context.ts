import type { ElementRef } from '../../contract/element';
import type { DecodingNotes } from '../../io/protobuf/decode';
import type { ModelBuilder } from '../../model/builder';
import type { PathIndex } from './paths/path-index';
import type { PathNode } from './paths/path-node';
import type { BlobFiles } from './program/blob-files';

/** The state that all parts of one Core ML model share while it is read. */
export interface Context {
  readonly builder: ModelBuilder;
  readonly paths: PathIndex;
  readonly notes: DecodingNotes;
  readonly blobs: BlobFiles;
}

/** Where a model goes: at the top, into a pipeline, or into a delegate. */
export interface Site {
  readonly parent: ElementRef;
  /** The Core ML path of a pipeline's model. */
  readonly place?: PathNode;
  /** Read only this one of a program's functions. */
  readonly onlyFunction?: string;
}
