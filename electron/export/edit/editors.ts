// Which models can be edited. An editor is loaded only when it is used.
import type { Editability, EditTarget } from '../../contract/edits-api';
import type { ElementRef } from '../../contract/element';
import { InputError } from '../../io/input-error';
import { functionsOf, functionsRunning } from '../../model/entry-points';
import { NONE, type Model, type Value } from '../../model/model';
import type { Editor, SourcedModel } from './editor';

export function editabilityOf({ format, formatLabel, source }: Model): Editability {
  if (format === 'onnx' && source) return { kind: 'onnx', canResize: true };
  if (format === 'onnx')
    return { reason: `only a whole model can be edited, and this is ${formatLabel}` };
  if (format !== 'coreml') {
    return { reason: `only ONNX and Core ML models can be edited, and this is ${formatLabel}` };
  }
  if (source) return { kind: source.pathInPackage ? 'mlpackage' : 'mlmodel', canResize: false };
  return {
    isCompiled: true,
    reason:
      'a compiled Core ML model cannot be edited; edit its source, the .mlmodel or .mlpackage, and compile that again',
  };
}

export async function loadEditor(
  model: Model,
): Promise<{ editor: Editor; original: SourcedModel }> {
  const editability = editabilityOf(model);
  if (!editability.kind) throw new InputError(editability.reason);
  const editor =
    editability.kind === 'onnx'
      ? (await import('./onnx/editor')).onnxEditor
      : (await import('./coreml/editor')).coreMlEditor;
  return { editor, original: model as SourcedModel };
}

/** The value that an element is or gives, if it is in the interface or could become an output. */
export function editTargetOf(model: Model, { kind, id }: ElementRef): EditTarget | undefined {
  const valueId = kind === 'operation' ? model.operations[id].outputs[0] : id;
  const value: Value | undefined =
    kind === 'operation' || kind === 'value' ? model.values[valueId] : undefined;
  if (!value || !['onnx', 'coreml'].includes(model.format)) return undefined;

  const functions = functionsOf(model);
  const [functionName] = functionsRunning(model, value.graph);
  const graph = model.graphs[value.graph];
  const isEntry = [...functions.values()].includes(graph.id);
  const target = { name: value.name, ...(functions.size > 1 && { function: functionName }) };
  if (isEntry && graph.outputs.includes(value.id)) return { ...target, role: 'output' };
  if (isEntry && (value.origin === 'input' || value.isOverridable))
    return { ...target, role: 'input' };
  // The stages of a Core ML pipeline are graphs too, and their values can be passed on.
  const isReachable = isEntry || model.format === 'coreml';
  return isReachable && value.producer !== NONE && !value.tensor
    ? { ...target, role: 'inner' }
    : undefined;
}
