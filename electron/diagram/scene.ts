import type { ElementRef } from '../contract/element';
import type { OperatorKind } from '../contract/operator-kind';
import { Fold, type BoxKind } from '../contract/picture/picture';
import type { Value } from '../model/model';

export interface SceneBox {
  readonly kind: BoxKind;
  /** The frame around it, which comes earlier in the list, or -1. */
  readonly parent: number;
  readonly element: ElementRef;
  readonly title: string;
  readonly details: readonly string[];
  readonly tint: OperatorKind;
  readonly fold: Fold;
  readonly foldKey: string;
  /** How many operations of the picture's own graph it stands for. */
  readonly operations: number;
}

/** A value at the box that it comes from. */
export interface Source {
  readonly box: number;
  readonly value: Value;
  /** Its place among that box's results. */
  readonly order: number;
}

export interface SceneEdge {
  source: Source;
  readonly to: number;
  /** Its place among the inputs of its target. */
  readonly order: number;
}

type BoxDraft = Pick<SceneBox, 'kind' | 'parent' | 'element' | 'title'> & Partial<SceneBox>;

const NO_DETAILS: readonly string[] = [];

/** What a picture shows, before anything has a size or a place. */
export class Scene {
  readonly boxes: SceneBox[] = [];
  readonly edges: SceneEdge[] = [];

  addBox(draft: BoxDraft): number {
    this.boxes.push({
      kind: draft.kind,
      parent: draft.parent,
      element: draft.element,
      title: draft.title,
      details: draft.details ?? NO_DETAILS,
      tint: draft.tint ?? 'other',
      fold: draft.fold ?? Fold.none,
      foldKey: draft.foldKey ?? '',
      operations: draft.operations ?? 0,
    });
    return this.boxes.length - 1;
  }

  /** A box that is a value rather than an operation. */
  addValueBox(kind: BoxKind, value: Value, parent: number, details?: string[]): Source {
    const element: ElementRef = { kind: 'value', id: value.id };
    const title = value.name || '(unnamed)';
    const box = this.addBox({ kind, parent, element, title, details, tint: 'constant' });
    return { box, value, order: 0 };
  }
}
