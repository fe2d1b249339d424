import type { Selection } from '$contract/document-api';
import { THE_MODEL } from '$contract/element';
import type { Point } from '$contract/picture/curve';
import { boundsOf } from '$contract/picture/picture';
import type { Session } from '../session/session.svelte';
import type { Scene } from './scene';
import { startBox, walk, type Step } from './walk';

const PAN_STEP = 90;

const ARROWS: Partial<Record<string, { down: Step; right: Step; pan: Point }>> = {
  ArrowDown: { down: 'downstream', right: 'next', pan: [0, PAN_STEP] },
  ArrowUp: { down: 'upstream', right: 'previous', pan: [0, -PAN_STEP] },
  ArrowLeft: { down: 'previous', right: 'upstream', pan: [-PAN_STEP, 0] },
  ArrowRight: { down: 'next', right: 'downstream', pan: [PAN_STEP, 0] },
};

/** Handles keys while the canvas has the focus. */
export class Keyboard {
  /** The box last clicked or walked to. A function's operation has a box at each call. */
  private cursor: { scene: Scene; box: number; leaving: Selection } | undefined;

  constructor(private readonly session: Session) {}

  continueFrom(box: number): void {
    this.cursor = { scene: this.session.stage.scene, box, leaving: this.session.selection };
  }

  press(event: KeyboardEvent): void {
    const action = event.altKey ? undefined : this.actionOf(event);
    if (!action) return;
    event.preventDefault();
    action();
  }

  private actionOf({ key, shiftKey, ctrlKey, metaKey }: KeyboardEvent): (() => void) | undefined {
    const { stage } = this.session;
    const { camera, view } = stage;
    const arrow = ARROWS[key];
    if (ctrlKey || metaKey) return arrow && (() => camera.panBy(...arrow.pan));
    if (arrow) return () => this.step(arrow[view.direction], shiftKey);

    const toggle = (): void => {
      if (this.currentBox !== undefined) void stage.toggle(this.currentBox);
    };
    const turnPage = (by: number): void => {
      const { width, height } = camera.viewport;
      if (view.direction === 'down') camera.panBy(0, by * height);
      else camera.panBy(by * width, 0);
    };
    const actions: Partial<Record<string, () => void>> = {
      Enter: toggle,
      ' ': toggle,
      Escape: () => this.backOut(),
      Home: () => stage.frameStart(),
      PageDown: () => turnPage(0.85),
      PageUp: () => turnPage(-0.85),
    };
    return actions[key];
  }

  private backOut(): void {
    const { session } = this;
    if (session.stage.isDrawing) session.stage.cancelLayout();
    else if (session.highlights.isEmpty) void session.select(THE_MODEL, { remember: true });
    else session.highlights.clear();
  }

  private get currentBox(): number | undefined {
    const { footprint, stage, selection } = this.session;
    const { cursor } = this;
    // The selection follows a moment after the cursor, and the next key may come first.
    const isCurrent =
      cursor?.scene === stage.scene &&
      (cursor.leaving === selection || footprint.boxes.includes(cursor.box));
    return isCurrent ? cursor.box : footprint.boxes.find((box) => !stage.scene.isStub(box));
  }

  private step(step: Step, extendsSelection: boolean): void {
    const { session } = this;
    const { scene } = session.stage;
    const box =
      this.currentBox === undefined ? this.entry(step) : walk(scene, this.currentBox, step);
    if (box === undefined) return;

    const element = scene.elementOf(box);
    if (scene.isStub(box)) return void session.goTo(element);
    this.continueFrom(box);
    void (extendsSelection ? session.growTo(element) : session.select(element));
    session.stage.frame(boundsOf(scene.picture, box));
  }

  /** Where the first step leads from a selected edge, or from nothing. */
  private entry(step: Step): number | undefined {
    const { footprint, stage } = this.session;
    const { from, to } = stage.scene.picture.edges;
    const edge = footprint.edges.at(0);
    if (edge === undefined) return startBox(stage.scene);
    return step === 'upstream' ? from[edge] : to[edge];
  }
}
