// The messages between a document and the thread in which ONNX Runtime runs.
import type { ElementType } from '../../model/element-type';

/** A tensor as the runtime takes and gives it. float16 is its bit patterns. */
export interface RuntimeTensor {
  readonly type: ElementType;
  readonly shape: readonly number[];
  readonly data: Uint8Array<ArrayBuffer> | readonly string[];
}

export type NamedTensors = ReadonlyMap<string, RuntimeTensor>;

/** An ONNX model, and the contents of the files that its weights name. */
export interface Program {
  readonly model: Uint8Array<ArrayBuffer>;
  readonly weights: readonly { readonly path: string; readonly data: Uint8Array<ArrayBuffer> }[];
}

export interface RuntimeRequest {
  /** Names the program. One that was kept need not be sent again. */
  readonly key: string;
  readonly program?: Program;
  readonly feeds: NamedTensors;
  /** A request that keeps no program also releases all that were kept. */
  readonly keeps: boolean;
}

export type RuntimeReply = { readonly outputs: NamedTensors } | { readonly error: string };
