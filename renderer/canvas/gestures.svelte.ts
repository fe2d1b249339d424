import type { CommandSections } from '$contract/commands';
import { THE_MODEL, elementOfKey } from '$contract/element';
import type { Point } from '$contract/picture/curve';
import { boundsOf } from '$contract/picture/picture';
import { shell } from '../app/bridge';
import type { Session } from '../session/session.svelte';
import { hitTest, type Hit } from './hit-test';
import type { Emphasis } from './paint';
import type { Scene } from './scene';
import { startBox, walk, type Step } from './walk';

/** How near to an edge the pointer must be, in pixels of the screen. */
const EDGE_REACH = 6;
const PAN_STEP = 90;

const ARROWS: Partial<Record<string, { step: Step; pan: Point }>> = {
  ArrowDown: { step: 'downstream', pan: [0, PAN_STEP] },
  ArrowUp: { step: 'upstream', pan: [0, -PAN_STEP] },
  ArrowLeft: { step: 'previous', pan: [-PAN_STEP, 0] },
  ArrowRight: { step: 'next', pan: [PAN_STEP, 0] },
};

const CONTEXT_MENU: CommandSections = [['copy-path'], ['expand-all', 'collapse-all', 'fit']];

/** What the pointer and the keys do on the canvas, apart from moving the camera. */
export class Gestures {
  private pointer = $state.raw<Point>();
  /** The box last clicked or walked to. A function's operation has a box at each call. */
  private cursor: { scene: Scene; box: number } | undefined;

  private readonly hit = $derived.by(() => this.pointer && this.hitAt(this.pointer));
  // Numbers, so that moving within one box repaints nothing.
  private readonly hoveredBox = $derived(
    this.hit && this.hit.part !== 'edge' && this.hit.part !== 'inside' ? this.hit.box : -1,
  );
  private readonly hoveredEdge = $derived(this.hit?.part === 'edge' ? this.hit.edge : -1);

  readonly hovered: Emphasis = $derived.by(() => {
    const { hoveredBox: box, hoveredEdge: edge } = this;
    if (box >= 0) return { boxes: [box], edges: this.session.stage.scene.edgesTouching(box) };
    return { boxes: [], edges: edge >= 0 ? [edge] : [] };
  });

  constructor(private readonly session: Session) {}

  get isOverSomething(): boolean {
    return this.hoveredBox >= 0 || this.hoveredEdge >= 0;
  }

  move(event: MouseEvent | undefined): void {
    this.pointer = event && event.buttons === 0 ? [event.offsetX, event.offsetY] : undefined;
  }

  click(event: MouseEvent): void {
    const { stage } = this.session;
    const spot: Point = [event.offsetX, event.offsetY];
    const hit = this.hitAt(spot);
    const isFirst = event.detail <= 1;
    if (hit?.part === 'box' && stage.scene.isStub(hit.box)) {
      if (isFirst) void this.session.goTo(stage.scene.elementOf(hit.box));
      return;
    }
    if (isFirst) this.pick(hit);
    const toggles = hit?.part === (isFirst ? 'chevron' : 'box') && event.detail <= 2;
    if (toggles) void stage.toggle(hit.box, stage.camera.transform.invert(spot));
  }

  async showMenu(event: MouseEvent): Promise<void> {
    event.preventDefault();
    const isByPointer = event.button === 2;
    if (isByPointer) await this.pick(this.hitAt([event.offsetX, event.offsetY]));
    shell.showMenu(CONTEXT_MENU);
  }

  key(event: KeyboardEvent): void {
    if (event.ctrlKey || event.metaKey || event.altKey) return;
    const action = this.actionOf(event);
    if (!action) return;
    event.preventDefault();
    action();
  }

  private actionOf({ key, shiftKey }: KeyboardEvent): (() => void) | undefined {
    const { stage } = this.session;
    const { camera } = stage;
    const arrow = ARROWS[key];
    if (arrow) return () => (shiftKey ? camera.panBy(...arrow.pan) : this.step(arrow.step));

    const toggle = (): void => {
      if (this.currentBox !== undefined) void stage.toggle(this.currentBox);
    };
    const page = camera.viewport.height * 0.85;
    const actions: Partial<Record<string, () => void>> = {
      Enter: toggle,
      ' ': toggle,
      Escape: () => this.session.pick(THE_MODEL),
      Home: () => stage.frameStart(),
      PageDown: () => camera.panBy(0, page),
      PageUp: () => camera.panBy(0, -page),
    };
    return actions[key];
  }

  private get currentBox(): number | undefined {
    const { located, stage } = this.session;
    const { cursor } = this;
    const isCurrent = cursor?.scene === stage.scene && located.boxes.includes(cursor.box);
    return isCurrent ? cursor.box : located.boxes.find((box) => !stage.scene.isStub(box));
  }

  private step(step: Step): void {
    const { stage, located } = this.session;
    const { scene } = stage;
    const from = this.currentBox;
    const ends = step === 'upstream' ? scene.picture.edges.from : scene.picture.edges.to;
    const fromNoBox = (): number | undefined =>
      located.edges.length > 0 ? ends[located.edges[0]] : startBox(scene);
    const box = from === undefined ? fromNoBox() : walk(scene, from, step);
    if (box === undefined) return;

    this.cursor = { scene, box };
    if (scene.isStub(box)) return void this.session.goTo(scene.elementOf(box));
    void this.session.select(scene.elementOf(box));
    stage.frame(boundsOf(scene.picture, box));
  }

  private pick(hit: Hit | undefined): Promise<void> {
    const { scene } = this.session.stage;
    if (!hit) return this.session.pick(THE_MODEL);
    if (hit.part === 'edge')
      return this.session.pick(elementOfKey(scene.picture.edges.element[hit.edge]));
    this.cursor = { scene, box: hit.box };
    return this.session.pick(scene.elementOf(hit.box));
  }

  private hitAt(spot: Point): Hit | undefined {
    const { scene, camera } = this.session.stage;
    return hitTest(scene, camera.transform.invert(spot), EDGE_REACH / camera.transform.k);
  }
}
