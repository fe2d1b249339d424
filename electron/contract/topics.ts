import type { ChangesApi } from './changes-api';
import type { ChecksApi } from './checks-api';
import type { MeasuresApi } from './measures-api';
import type { OutputsApi } from './outputs-api';
import type { OverlaysApi } from './overlays-api';
import type { TypesApi } from './types-api';
import type { WeightsApi } from './weights-api';

/** The questions that go beyond a model's structure. */
export interface Topics {
  readonly weights: WeightsApi;
  readonly types: TypesApi;
  readonly measures: MeasuresApi;
  readonly overlays: OverlaysApi;
  readonly checks: ChecksApi;
  readonly outputs: OutputsApi;
  /** Only a comparison has this one. */
  readonly changes?: ChangesApi;
}

export type Topic = keyof Topics;

export const TOPICS = [
  'weights',
  'types',
  'measures',
  'overlays',
  'checks',
  'outputs',
  'changes',
] as const satisfies readonly Topic[];
