// Identity is an index into the model's arrays. Names are empty or repeated in real files.
export type ContainerId = number;
export type GraphId = number;
export type OperationId = number;
export type ValueId = number;

/** In a list of arguments: an optional one that is left out. Elsewhere: no such element. */
export const NONE = -1;
