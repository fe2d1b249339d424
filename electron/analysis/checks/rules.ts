// The rules that findings go by, under their usual severity, each with its advice.
import type { Severity } from '../../contract/checks-api';

export interface Rule {
  readonly rule: string;
  readonly severity: Severity;
  /** How to fix the problem. */
  readonly advice: string;
}

export const RULES = {
  ...ofSeverity('error', {
    'undefined-value': 'Restore the input, weight or operation that gave it, or correct the name.',
    'duplicate-value':
      'Give each definition a name of its own, and point each reader at the one that it needs.',
    cycle: 'Rewire the input that leads back. Repetition needs a loop operator.',
    'shape-conflict':
      'Check the sizes of the inputs, and trace the operands back to where they part.',
    'type-conflict': 'Cast the operands to one element type.',
    'operator-outside-opset': 'Export the model for an opset that has the operator.',
    'unknown-operator': 'Check the spelling. A custom operator needs a domain of its own.',
    'deprecated-operator':
      'Replace it with its successor, or export the model for an opset that still has it.',
    'opset-not-imported': "Add the domain and its version to the model's opset imports.",
    'unsupported-operator':
      'Rewrite it with supported operators, or give the runtime a kernel for it.',
    'invalid-attribute':
      'Write the node as its operator is defined at the imported opset, or export it again.',
    'missing-parameter':
      'Pass it, even at its default value. Convert the model again if it was edited by hand.',
    'interface-mismatch':
      'Make the description agree with what it describes. Rename a feature in both at once.',
    'needs-newer-os':
      'Rewrite the model without it, and convert that with an older minimum_deployment_target.',
    'argument-count':
      'If the opset was changed by hand, convert the model instead, or export it again.',
    'type-not-allowed': 'Cast the value to a type that the operator takes at this opset.',
    'graph-interface': 'Declare the inputs and outputs of the graph as they are passed and read.',
    'duplicate-node-name': 'Give each node a name of its own, or none.',
    'node-order': 'Sort the nodes topologically.',
    'version-missing': 'State the version that the model was written for, or export it again.',
    'external-data-missing':
      'Put the file of weights beside the model, under the name that the model expects.',
    'external-data-outside':
      'Save the model again with its data inside its folder. If it is not yours, distrust it.',
    'external-data-short':
      'Copy or download the file again, and make sure that it belongs to this model.',
    'data-length': 'Export the model again, or correct the type and shape of the tensor.',
    'unreadable-data': 'The file is damaged or has changed. Copy or export it again.',
    'non-finite':
      'Training diverged, or a conversion to a narrower type overflowed. Check the checkpoint.',
  }),
  ...ofSeverity('warning', {
    'stored-type-conflict':
      'The stored type is stale. Remove the stored types, or infer them again.',
    'fixed-symbol':
      'The export has baked this size in. Declare it as fixed, or export again without the constant.',
    'unknown-element-type':
      'The type may be newer than Netloupe. Make sure that your runtime has it.',
    'data-left-out':
      'The graph alone cannot run. Put its weights beside it, or save it again with them.',
    'dead-node': 'Remove what is not needed, or declare the result as an output.',
    'unused-initializer': 'Remove what is not needed, or check whether a layer was lost in export.',
    'neural-engine-suspect': 'A compute plan from a Mac shows where each operation runs.',
    'float16-hazard': 'Compare a run in float16 with one in float32.',
    'embedded-code':
      'Netloupe has run none of it. Load the file in its framework only if you trust its author.',
    'unsafe-global':
      'Netloupe has called nothing. Load the file only if you trust its author, or with weights_only=True.',
    'unexamined-pickle':
      'What it would call is not known. Load the file only if you trust its author.',
    'not-fully-read':
      'What could not be read is not checked. If the file is damaged, copy or export it again.',
  }),
  ...ofSeverity('info', {
    'conditional-shape-conflict':
      'It lies in a branch or a loop that need not run. Make sure that it does not at these sizes.',
    'custom-object':
      'The file does not hold that code. Register it, or pass it as a custom object, when you load the model.',
    'pickle-globals': 'Netloupe reads them as names, and has called none of them.',
    'data-not-checked': 'Nothing need be wrong, but its values are not checked.',
    'non-finite-constant':
      'That is usual for a mask, a bound or a fill value. Otherwise check the export.',
    'duplicate-weight':
      'Keep one, and let all the readers share it. If they should differ, check the export.',
    'unused-constant': 'Exporters leave these behind. Removing them only makes the file smaller.',
    'unused-input':
      'Callers must still pass it. Check whether the export replaced it with a constant.',
  }),
};

function ofSeverity<Id extends string>(
  severity: Severity,
  advice: Record<Id, string>,
): Record<Id, Rule> {
  const rules = Object.entries<string>(advice).map(([rule, text]) => [
    rule,
    { rule, severity, advice: text },
  ]);
  return Object.fromEntries(rules) as Record<Id, Rule>;
}

/** The rule for a case that runtimes put up with, if this is one. */
export function toleratedIf(isTolerated: boolean | undefined, rule: Rule): Rule {
  return isTolerated ? { ...rule, severity: 'warning' } : rule;
}
