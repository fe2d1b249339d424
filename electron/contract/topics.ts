import type { TypesApi } from './types-api';
import type { WeightsApi } from './weights-api';

/** The questions beyond a model's structure. The code for each is set up when it is first asked. */
export interface Topics {
  readonly weights: WeightsApi;
  readonly types: TypesApi;
}

export type Topic = keyof Topics;

export const TOPICS = ['weights', 'types'] as const satisfies readonly Topic[];
