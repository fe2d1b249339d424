/** Steps of a few microseconds each, so that this many take a few milliseconds. */
const STEPS_BETWEEN_PAUSES = 1024;

/** Whether a job that goes through operations or values should yield at this step. */
export function isPause(step: number): boolean {
  return step % STEPS_BETWEEN_PAUSES === 0;
}
