import type { ElementRef } from '../../contract/element';
import type { ByteSource } from '../../io/byte-source';
import type { ModelBuilder } from '../../model/builder';
import type { OperationId } from '../../model/ids';
import type { PropertyGroup } from '../../model/model';
import type { CoreMlChecks } from '../coreml/checks/checks';
import type { PathIndex } from '../coreml/paths/path-index';
import type { Storage } from './storage';

/** The state that all methods of a program share while it is read. */
export interface Context {
  readonly builder: ModelBuilder;
  readonly storage: Storage;
  /** The paths of all Core ML delegates together. */
  readonly paths: PathIndex;
  readonly runtimeNames: Map<OperationId, readonly string[]>;
  /** Their checks, once the first of them has been read. */
  checks?: CoreMlChecks;
  /** A reader for each backend whose payloads can be read, by delegate id. */
  readonly backends: ReadonlyMap<string, (context: Context, payload: ByteSource) => Payload>;
}

/** The model inside a delegate. */
export interface Payload {
  /** The call's last arguments are its outputs, and only the payload says how many those are. */
  readonly outputCount: number | undefined;
  readonly inputNames?: readonly string[];
  /** Adds the model beneath the call, and returns what there is to say about it. */
  embed(call: ElementRef): PropertyGroup[];
}
