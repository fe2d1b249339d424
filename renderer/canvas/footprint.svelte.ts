import { indexesOf } from '$contract/lists';
import { elementKey, type ElementRef } from '$contract/element';
import { boundsOf, type Rectangle } from '$contract/picture/picture';
import type { Selection } from '$contract/document-api';
import type { RemoteDocument } from '../app/bridge';
import type { Emphasis } from './emphasis';
import type { Scene } from './scene';
import type { Stage } from './stage.svelte';

interface Host {
  readonly document: RemoteDocument;
  readonly stage: Stage;
  readonly hasGraph: boolean;
  readonly selection: Selection;
  readonly alsoSelected: readonly ElementRef[];
  readonly proxies: readonly ElementRef[];
}

/** The parts of the picture that show the selection. */
export class Footprint implements Emphasis {
  /** The closed boxes that hide it, which only the document can tell. */
  private hiding = $state.raw<{ scene: Scene; element: ElementRef; boxes: number[] }>();

  private readonly own = $derived.by(() => this.boxesOf([this.session.selection.element]));
  private readonly source = $derived(this.own.find((box) => !this.scene.isStub(box)));
  private readonly holding = $derived.by(() =>
    this.source === undefined ? this.boxesOf(this.session.proxies) : [],
  );
  private readonly carrying = $derived.by(() =>
    this.scene.edgesCarrying(elementKey(this.session.selection.element)),
  );

  readonly boxes: readonly number[] = $derived.by(() => {
    const { hiding, scene, session } = this;
    const isHidden = hiding?.scene === scene && hiding.element === session.selection.element;
    return [
      ...this.own,
      ...(this.carrying.length > 0 ? [] : this.holding),
      ...(isHidden ? hiding.boxes : []),
      ...this.boxesOf(session.alsoSelected),
    ];
  });

  /** A value's own edges, or those that meet a box. */
  readonly edges: readonly number[] = $derived.by(() => {
    const { carrying, source } = this;
    return carrying.length > 0 || source === undefined
      ? carrying
      : this.scene.edgesTouching(source);
  });

  constructor(private readonly session: Host) {}

  /** The area to bring into view. */
  get focus(): Rectangle | undefined {
    const { picture } = this.scene;
    const starts = this.carrying.map((edge) => picture.edges.from[edge]);
    const box = this.source ?? this.holding.at(0) ?? starts.at(0);
    return box === undefined ? undefined : boundsOf(picture, box);
  }

  /** An effect that asks which closed boxes hide a selection that is not in the picture. */
  async findWhatHidesIt(): Promise<void> {
    const { document, stage, selection, hasGraph } = this.session;
    const { scene, view, isDrawing } = stage;
    const { element } = selection;
    const isTensor = element.kind === 'value' && !hasGraph;
    const canBeHidden = element.kind === 'operation' || selection.canFocus || isTensor;
    if (isDrawing || this.focus || !canBeHidden) return;
    const { boxes } = await document.diagram.highlight(
      { kind: 'elements', elements: [element] },
      view,
    );
    this.hiding = { scene, element, boxes: [...boxes].slice(0, 1) };
  }

  private get scene(): Scene {
    return this.session.stage.scene;
  }

  private boxesOf(elements: readonly ElementRef[]): number[] {
    return elements.flatMap((each) =>
      indexesOf(this.scene.picture.boxes.element, elementKey(each)),
    );
  }
}
