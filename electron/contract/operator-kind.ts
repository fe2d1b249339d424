/** The families of operators that the picture tells apart by colour. */
export const OPERATOR_KINDS = [
  'other',
  'layer',
  'attention',
  'activation',
  'normalization',
  'pooling',
  'arithmetic',
  'reshaping',
  'indexing',
  'quantization',
  'control',
  'constant',
] as const;

export type OperatorKind = (typeof OPERATOR_KINDS)[number];
