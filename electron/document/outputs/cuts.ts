import { hasData } from '../../analysis/weights/stored';
import { THE_MODEL, type ElementRef } from '../../contract/element';
import type { TypedName } from '../../contract/lists';
import type { CutPreview } from '../../contract/outputs-api';
import type { CutRequest } from '../../contract/saving';
import { Planner } from '../../export/subgraph/plan';
import type { BoundaryValue, Subgraph } from '../../export/subgraph/subgraph';
import type { Hierarchy } from '../../hierarchy/hierarchy';
import { InputError } from '../../io/input-error';
import { NONE, type Model, type Operation, type Value } from '../../model/model';
import { storedSize } from '../../model/tensor/derived';
import type { Typing } from '../../model/typing';
import type { Paths } from '../paths';
import { typedName } from './listing';

/** Turns a selection into the subgraph that it stands for. */
export class Cuts {
  private readonly hierarchy: Hierarchy;

  /** In a comparison, `paths` also has what was removed from `model`. */
  constructor(
    private readonly model: Model,
    private readonly paths: Paths,
  ) {
    this.hierarchy = paths.hierarchy;
  }

  /** Throws an `InputError` that says what stands in the way. */
  plan(request: CutRequest, typing: Typing): Subgraph {
    const planner = new Planner(this.model, typing, (id) => this.isHelper(id));
    if ('elements' in request) {
      const selected = request.elements.flatMap((element) => this.operationsOf(element));
      if (selected.length === 0 && request.elements.some((element) => this.isRemoved(element))) {
        throw new InputError('only the earlier model has the selection; swap the two models');
      }
      return planner.around(selected, request.margin);
    }
    const valuesOf = (texts: readonly string[]): Value[] => texts.map((text) => this.valueAt(text));
    return planner.between(valuesOf(request.from), valuesOf(request.to));
  }

  /** Finds a value by name, the main graph's first, or by path. An operation means its result. */
  private valueAt(text: string): Value {
    const { values, operations, mainGraph } = this.model;
    const all = values.filter(({ name }) => name === text || name === text.trim());
    const inMain = all.filter(({ graph }) => graph === mainGraph);
    const found =
      all.length > 0
        ? (inMain.length > 0 ? inMain : all).map(({ id }): ElementRef => ({ kind: 'value', id }))
        : this.elementsAt(text);
    if (found.length > 1) {
      const example = this.paths.textOf(found[0]);
      throw new InputError(
        `“${text}” names ${found.length} values; give a path, such as “${example}”`,
      );
    }
    const [{ kind, id } = THE_MODEL] = found;
    const value = kind === 'value' ? id : kind === 'operation' ? operations[id].outputs[0] : NONE;
    if (value >= 0) return values[value];
    throw new InputError(`the model has no value “${text}”`);
  }

  private elementsAt(text: string): ElementRef[] {
    const match = this.paths.resolve(text);
    const hits = match && !match.error ? match.hits : [];
    return hits.map(({ element }) => element).filter((element) => !this.isRemoved(element));
  }

  /** A group's helpers are left to the plan, which takes those that the part needs. */
  private operationsOf(element: ElementRef): Operation[] {
    const { operations, values } = this.model;
    if (this.isRemoved(element)) return [];
    if (element.kind === 'operation') return [operations[element.id]];
    if (element.kind === 'value') {
      const { producer, users } = values[element.id];
      return (producer === NONE ? users : [producer]).map((id) => operations[id]);
    }
    const all = this.hierarchy.leavesOf(element).filter((id) => id < operations.length);
    const working = all.filter((id) => !this.isHelper(id));
    return (working.length > 0 ? working : all).map((id) => operations[id]);
  }

  private isRemoved({ kind, id }: ElementRef): boolean {
    const { operations, values } = this.model;
    return kind === 'operation' ? id >= operations.length : kind === 'value' && id >= values.length;
  }

  private isHelper(id: number): boolean {
    return !this.hierarchy.visibility.isDrawn(id);
  }
}

export function previewOf({ operations, inputs, outputs, weights }: Subgraph): CutPreview {
  const describe = ({ value, type }: BoundaryValue): TypedName => typedName(value.name, type);
  return {
    operations: operations.length,
    weights: weights.length,
    weightBytes: storedSize(weights.filter(hasData).map(({ tensor }) => tensor)),
    inputs: inputs.map(describe),
    outputs: outputs.map(describe),
  };
}
