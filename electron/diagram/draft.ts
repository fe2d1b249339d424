import type { BlockKind } from '../contract/block-kind';
import type { ElementRef } from '../contract/element';
import type { OperatorKind } from '../contract/operator-kind';
import { Fold, type BoxKind, type Stack } from '../contract/picture/picture';
import { checkLimit } from '../io/limits';
import { NONE, type Operation, type Value } from '../model/model';

export interface DraftBox {
  readonly kind: BoxKind;
  /** The frame around it, which comes earlier in the list, or -1. */
  readonly parent: number;
  readonly element: ElementRef;
  readonly title: string;
  /** The file's own name, beside a title that says what the box is. */
  readonly name: string;
  readonly block: BlockKind | undefined;
  readonly details: readonly string[];
  readonly tint: OperatorKind;
  /** It is filled with its tint, as a standard block is. */
  readonly isFilled: boolean;
  readonly fold: Fold;
  readonly foldKey: string;
  /** How many operations of the picture's own graph it stands for. */
  readonly operations: number;
  readonly repeat: number;
  readonly badge: string;
  differs: boolean;
  /** The path with the greatest sum of this runs straight. An aside, such as a stub, has 0. */
  readonly importance: number;
  readonly stack: DraftStack | undefined;
}

export interface DraftStack extends Omit<Stack, 'label' | 'labelWidth'> {
  /** The stepper's label for each member. */
  readonly labels: readonly string[];
  readonly hasOddMembers: boolean;
}

/** A value at the box that it comes from. */
export interface Source {
  readonly box: number;
  /** Undefined where the box's control edges start. */
  readonly value: Value | undefined;
  /** The source's position among that box's results. */
  readonly order: number;
  /** How many values of different types it stands for, if it does. */
  readonly mixed?: number;
  readonly badge?: string;
}

/** Where an edge of a member that does not show meets the frame of its stack. */
export interface FrameCrossing {
  readonly frame: number;
  /** The value that the shown member takes from another member there, or hands to one, if any. */
  readonly own: Value | undefined;
}

export interface DraftEdge {
  source: Source;
  /**
   * The value that the edge carries, or the first of them; undefined for a control edge. Edges from
   * a closed group may share a source.
   */
  value: Value | undefined;
  readonly to: number;
  /** The edge's position among the inputs of its target. */
  readonly order: number;
  /** Present if the box at its start, or at its end, only stands in for another member's. */
  leaves: FrameCrossing | undefined;
  enters: FrameCrossing | undefined;
}

export type NewBox = Pick<DraftBox, 'kind' | 'parent' | 'element' | 'title'> & Partial<DraftBox>;

const MAX_STUB_NAME_LENGTH = 24;
const STUB = { kind: 'stub', tint: 'constant', importance: 0 } as const;
const NO_DETAILS: readonly string[] = [];

/** The boxes and edges of a picture, before anything has a size or a place. */
export class PictureDraft {
  readonly boxes: DraftBox[] = [];
  readonly edges: DraftEdge[] = [];

  addBox(draft: NewBox): number {
    checkLimit('pictureBoxes', this.boxes.length + 1);
    this.boxes.push({
      kind: draft.kind,
      parent: draft.parent,
      element: draft.element,
      title: draft.title,
      name: draft.name ?? '',
      block: draft.block,
      details: draft.details ?? NO_DETAILS,
      tint: draft.tint ?? 'other',
      isFilled: draft.isFilled ?? false,
      fold: draft.fold ?? Fold.none,
      foldKey: draft.foldKey ?? '',
      operations: draft.operations ?? 0,
      repeat: draft.repeat ?? 1,
      badge: draft.badge ?? '',
      differs: draft.differs ?? false,
      importance: draft.importance ?? 1,
      stack: draft.stack,
    });
    return this.boxes.length - 1;
  }

  addEdge(edge: DraftEdge): void {
    checkLimit('pictureEdges', this.edges.push(edge));
  }

  /** A stand-in for a far box, which goes by the name of that box if it has several values. */
  addStub({ box, value }: Source, parent: number): number {
    const { kind, element, title, fold } = this.boxes[box];
    const isOneValue = value && (kind === 'operation' || fold === Fold.none);
    if (isOneValue) return this.addValueBox('stub', value, parent);
    return this.addBox({ ...STUB, parent, element, title });
  }

  addOperationStub({ id, operator }: Operation, parent: number): number {
    const element: ElementRef = { kind: 'operation', id };
    return this.addBox({ ...STUB, parent, element, title: operator.name });
  }

  /** A box that is a value rather than an operation. */
  addValueBox(kind: BoxKind, value: Value, parent: number, more?: Partial<DraftBox>): number {
    const element: ElementRef = { kind: 'value', id: value.id };
    const title = (kind === 'stub' ? shortName(value) : value.name) || '(unnamed)';
    const importance = kind === 'stub' ? 0 : 1;
    return this.addBox({ kind, parent, element, title, tint: 'constant', importance, ...more });
  }
}

/** Exporters name a result after its operation: `/model/rotary/Cos_output_0` is `rotary/Cos`. */
function shortName({ name, producer }: Value): string {
  if (producer === NONE) return name;
  const steps = name
    .replace(/_output_0$/, '')
    .split('/')
    .filter(Boolean);
  const withModule = steps.slice(-2).join('/');
  return withModule.length <= MAX_STUB_NAME_LENGTH ? withModule : steps[steps.length - 1];
}
