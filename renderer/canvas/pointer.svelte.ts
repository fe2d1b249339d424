import { SELECTION_MENU } from '$contract/commands';
import { THE_MODEL, elementOfKey, type ElementRef } from '$contract/element';
import type { Point } from '$contract/picture/curve';
import { shell } from '../app/bridge';
import { contextMenu } from '../commands/menus';
import { tooltip } from '../controls/tooltip.svelte';
import type { Session } from '../session/session.svelte';
import { isSecondaryClick } from './buttons';
import type { Emphasis } from './emphasis';
import { hitTest, type Hit } from './hit-test';
import type { Keyboard } from './keyboard';
import { press } from './stacks';
import { describeHit } from './tips';

/** How near to an edge the pointer must be, in pixels of the screen. */
const EDGE_REACH = 6;
const CURSOR_SIZE = 12;

/** Handles the pointer on the canvas, apart from moving the camera. */
export class Pointer {
  private spot = $state.raw<Point>();

  private readonly hit = $derived.by(() => this.spot && this.hitAt(this.spot));
  // Numbers, so that moving within one box repaints nothing.
  private readonly hoveredBox = $derived(
    this.hit?.part === 'box' || this.hit?.part === 'chevron' ? this.hit.box : -1,
  );
  private readonly hoveredEdge = $derived(this.hit?.part === 'edge' ? this.hit.edge : -1);

  readonly hovered: Emphasis = $derived.by(() => {
    const { hoveredBox: box, hoveredEdge: edge } = this;
    if (box >= 0) return { boxes: [box], edges: this.session.stage.scene.edgesTouching(box) };
    return { boxes: [], edges: edge >= 0 ? [edge] : [] };
  });

  constructor(
    private readonly session: Session,
    private readonly keyboard: Keyboard,
  ) {}

  get isOverSomething(): boolean {
    return this.hit !== undefined && this.hit.part !== 'inside';
  }

  move(event: MouseEvent | undefined): void {
    const before = this.hit;
    this.spot = event && event.buttons === 0 ? [event.offsetX, event.offsetY] : undefined;
    const { hit } = this;
    if (!event || !hit || hit.part === 'inside') return tooltip.hide();
    if (tooltip.current && JSON.stringify(hit) === JSON.stringify(before)) return;
    const anchor = new DOMRect(
      event.clientX + CURSOR_SIZE,
      event.clientY - CURSOR_SIZE,
      0,
      2 * CURSOR_SIZE,
    );
    // The picture may have changed during the pause.
    tooltip.offer(
      async () => this.hit && { content: await describeHit(this.session, this.hit), anchor },
    );
  }

  async click(event: MouseEvent): Promise<void> {
    if (isSecondaryClick(event)) return;
    const { session } = this;
    const { scene, camera } = session.stage;
    const spot: Point = [event.offsetX, event.offsetY];
    const point = camera.transform.invert(spot);
    const hit = this.hitAt(spot);

    if (hit?.part === 'control') return press(session, hit, point);
    if (event.shiftKey || event.ctrlKey || event.metaKey)
      return hit && session.extendTo(this.elementOf(hit));
    if (event.detail > 1) {
      // The first click of the two has worked a chevron already.
      if (event.detail === 2 && hit?.part === 'box') await session.stage.toggle(hit.box, point);
      return;
    }
    if (hit?.part === 'box' && scene.isStub(hit.box)) return session.goTo(this.elementOf(hit));
    if (hit?.part === 'chevron') void session.stage.toggle(hit.box, point);
    await this.pick(hit);
  }

  async showMenu(event: MouseEvent): Promise<void> {
    event.preventDefault();
    const isByPointer = isSecondaryClick(event);
    const isOnSeveral = this.session.alsoSelected.length > 0;
    if (isByPointer && !isOnSeveral) await this.pick(this.hitAt([event.offsetX, event.offsetY]));
    shell.showMenu(contextMenu(this.session.selection, SELECTION_MENU));
  }

  private pick(hit: Hit | undefined): Promise<void> {
    if (hit && hit.part !== 'edge') this.keyboard.continueFrom(hit.box);
    return this.session.select(hit ? this.elementOf(hit) : THE_MODEL, { remember: true });
  }

  private elementOf(hit: Hit): ElementRef {
    const { scene } = this.session.stage;
    if (hit.part !== 'edge') return scene.elementOf(hit.box);
    return elementOfKey(scene.picture.edges.element[hit.edge]);
  }

  private hitAt(spot: Point): Hit | undefined {
    const { scene, camera } = this.session.stage;
    const { transform, visibleArea } = camera;
    return hitTest(scene, transform.invert(spot), EDGE_REACH / transform.k, visibleArea);
  }
}
