import type { Violation } from './validation';

/** What loading a model in its own framework would run. */
export interface Loading {
  /** The globals that its pickles name. A harmless one only makes data, whatever it is passed. */
  readonly globals: readonly { readonly name: string; readonly isHarmless: boolean }[];
  /** The pickles that could not be examined to their end. */
  readonly failures: readonly { readonly name: string; readonly reason: string }[];
  /** Its other parts that would be run, as phrases for a list. */
  readonly unexamined: readonly string[];
  /** The code that it holds or names outside pickles, as a Keras `Lambda` does. */
  readonly code?: readonly Violation[];
}
