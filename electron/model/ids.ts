// Identity is an index into the model's arrays. Names are empty or repeated in real files.
export type ContainerId = number;
export type GraphId = number;
export type OperationId = number;
export type ValueId = number;

/** The id of no element. In a list of arguments it is an optional one that is left out. */
export const NONE = -1;
