/** A row of resources/paddle-to-onnx.yaml, without its `function`. A row has exactly one action. */
export interface RuleRow {
  /** The operators' names in a ProgramDesc. */
  readonly paddle?: readonly string[];
  /** Their names in PIR, without the `1.` and a trailing underscore. */
  readonly pir?: readonly string[];
  /** The slots, in the order of PIR's operands and of ONNX's inputs. `X...` takes several. `[X]` if absent. */
  readonly inputs?: readonly string[];
  /** The slots of the results, in PIR's order. `Out`, `Output` or `Y` if absent. */
  readonly outputs?: readonly string[];
  /** Other names of an input or attribute. An input wins over an attribute, and an earlier alias over a later. */
  readonly aliases?: Readonly<Partial<Record<string, readonly string[]>>>;
  /** Inputs and attributes that do not affect the results. */
  readonly ignores?: readonly string[];
  /** The lowest opset. */
  readonly since?: number;
  /** The operator needs no node. */
  readonly drop?: true;
  /** Why the operator cannot be converted. */
  readonly refuse?: string;
  /** The operator that it is renamed to, or that its function uses. */
  readonly onnx?: string;
  /** The source of each ONNX attribute. */
  readonly attributes?: Readonly<Record<string, AttributeRow>>;
}

export interface AttributeRow {
  readonly from: string;
  readonly type: 'int' | 'float' | 'ints' | 'string';
  readonly default?: number;
}

/** `X` for the table's list `X...`, and for its member `X[1]` in a program. */
export function bareSlot(slot: string): string {
  return slot.replace(/(\[\d+\]|\.\.\.)$/, '');
}
