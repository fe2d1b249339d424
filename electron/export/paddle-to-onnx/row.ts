/** A row of resources/paddle-to-onnx.yaml, but for its function. docs/convert.md explains its keys. */
export interface RuleRow {
  readonly paddle?: readonly string[];
  readonly pir?: readonly string[];
  readonly inputs?: readonly string[];
  readonly outputs?: readonly string[];
  readonly aliases?: Readonly<Partial<Record<string, readonly string[]>>>;
  readonly ignores?: readonly string[];
  readonly since?: number;
  readonly drop?: true;
  readonly refuse?: string;
  readonly onnx?: string;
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
