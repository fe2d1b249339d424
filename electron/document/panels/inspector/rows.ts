import { foldStates, statesOf } from '../../../analysis/states';
import type { DetailRow } from '../../../contract/document-api';
import type { ElementRef } from '../../../contract/element';
import { formatBytes } from '../../../contract/wording';
import type { Hierarchy } from '../../../hierarchy/hierarchy';
import { unlessRefused } from '../../../io/input-error';
import type { Graph, Model, Value, ValueId, Warning } from '../../../model/model';
import { formatTensorValues } from '../../../model/tensor/format-values';
import { elementCount, type Tensor } from '../../../model/tensor/tensor';
import type { InferredTypes, Typing } from '../../../model/typing';
import {
  formatType,
  shapeIn,
  tensorIn,
  typesConflict,
  type ValueType,
} from '../../../model/value-type';
import type { RunView } from '../../run/view';
import type { Tensors } from '../../weights/tensors';
import { entryOf } from '../entries';
import type { Sheet } from './sheet';

/** A stored value up to this size is spelled out wherever it is listed. */
const SMALL_TENSOR = 8;

/** The data that the inspector's rows are made from. */
export interface Sources {
  readonly hierarchy: Hierarchy;
  readonly tensors: Tensors;
  readonly inferred: InferredTypes;
  readonly typing?: Typing;
  readonly run?: RunView;
}

export function linkRow(hierarchy: Hierarchy, element: ElementRef, label?: string): DetailRow {
  const entry = entryOf(hierarchy, element);
  // A label such as "1" says nothing without its tag, for which a link has no place.
  const isNumbered = element.kind === 'graph' && hierarchy.model.graphs[element.id].label;
  const text = isNumbered ? `${entry.tag} ${entry.label}` : entry.label;
  return { label, link: { text, element }, value: entry.note };
}

export function valueRow(sources: Sources, id: ValueId, label?: string): DetailRow {
  const { hierarchy, inferred, run } = sources;
  const value = hierarchy.model.values[id];
  const { tensor, origin, isOverridable } = value;
  const type = inferred[id] ?? value.type;
  const row: DetailRow = {
    ...linkRow(hierarchy, { kind: 'value', id }, label),
    value: type && formatType(type, 'short'),
    tone: inferred[id] && 'inferred',
    declared:
      declaredToCallers(hierarchy.model, value) ??
      (inferred[id] && declaredBeside(value, inferred[id])),
    remark: isOverridable ? 'a default that callers may override' : run?.remarkOn(id),
  };
  if (origin === 'undefined') return { ...row, remark: 'nothing defines it', tone: 'warning' };
  if (tensor?.compression && !tensor.error) {
    return { ...row, remark: `Stored as ${describeCompression(tensor.compression)}` };
  }
  const isWorthShowing = tensor && (tensor.error || !isWorthCharts(tensor));
  return isWorthShowing ? { ...row, ...tensorRow(tensor, SMALL_TENSOR) } : row;
}

/** The type that the file states, unless it is that of an input whose open sizes have been set. */
function declaredBeside({ type, origin }: Value, inferred: ValueType): DetailRow['declared'] {
  const conflicts = typesConflict(type, inferred);
  if (!shapeIn(type) || (origin === 'input' && !conflicts)) return undefined;
  return { text: formatType(type, 'short'), conflicts: conflicts && !tensorIn(type)?.isHint };
}

/** What callers pass for an input, where the graph gets it in another form, as it does an image. */
function declaredToCallers(model: Model, value: Value): DetailRow['declared'] {
  if (value.origin !== 'input' || value.graph !== model.mainGraph) return undefined;
  const type = model.inputs.find(({ name }) => name === value.name)?.type;
  const differs =
    type?.kind !== value.type?.kind || shapeIn(type)?.length !== shapeIn(value.type)?.length;
  return type && differs ? { text: formatType(type, 'short'), conflicts: false } : undefined;
}

export function addValues(
  sheet: Sheet,
  sources: Sources,
  title: string,
  ids: readonly ValueId[],
): void {
  sheet.add(title, ids, (id) => valueRow(sources, id));
}

export function addStates(sheet: Sheet, sources: Sources, graph: Graph): void {
  const states = statesOf(sources.hierarchy.model, graph);
  const folded = foldStates(states);
  const row = folded && { label: folded.count, value: folded.size, remark: folded.type };
  sheet.addFolded('States', row, states, ({ id }) => valueRow(sources, id));
}

export function isWorthCharts({ shape }: Tensor): boolean {
  return elementCount(shape) > SMALL_TENSOR;
}

export function describeCompression({ method, bytes }: NonNullable<Tensor['compression']>): string {
  return `${method}, ${formatBytes(bytes)}`;
}

/** A tensor's values, or why they cannot be read. */
export function tensorRow(tensor: Tensor, limit: number): DetailRow {
  return unlessRefused(() => ({ block: formatTensorValues(tensor, limit) }), unreadableRow);
}

export function unreadableRow({ message }: { message: string }): DetailRow {
  return { remark: `Unreadable: ${message}.`, tone: 'warning' };
}

export function warningRow(hierarchy: Hierarchy, { message, element }: Warning): DetailRow {
  const link = element && linkRow(hierarchy, element).link;
  return { link, remark: message, tone: 'warning' };
}
