import type { Operation } from '../../model/model';

/** It also gives the new state, which need not be read. */
export function writesState({ operator }: Operation): boolean {
  return operator.name === 'coreml_update_state';
}
