import type { Operation } from '../../model/model';

/** Whether an operation writes a state. It also gives the new state, which need not be read. */
export function writesState({ operator }: Operation): boolean {
  return operator.name === 'coreml_update_state';
}
