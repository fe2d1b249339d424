import { easeCubicOut } from 'd3';
import { Tween, prefersReducedMotion } from 'svelte/motion';
import type { MeasureId } from '$contract/measures-api';
import type { Point } from '$contract/picture/curve';
import { Fold, boundsOf, type Picture, type Rectangle } from '$contract/picture/picture';
import { withFold, type View } from '$contract/picture/view';
import { asSentence } from '$contract/wording';
import type { RemoteDocument } from '../app/bridge';
import { notices } from '../app/notices.svelte';
import { Work } from '../app/work.svelte';
import { anchorOn, anchorsIn, carriedOver, type Anchor } from './anchor';
import { Camera } from './camera.svelte';
import { counterpartOf } from './counterparts';
import { fitting, isLost, makingRoom, pinning, revealing, starting } from './framing';
import { contains } from './geometry';
import { Morph, type Snapshot } from './morph';
import { Scene } from './scene';
import { startBox } from './walk';

const MORPH_MS = 200;

/** When the picture changes, this many boxes near the middle are tried as its anchor. */
const MAX_ANCHORS = 12;

/** The picture on the canvas, and the way from each to the next. */
export class Stage {
  /** The view that `scene` shows. */
  view: View;
  /** The latest that was asked for. Changes build on this, so that quick ones add up. */
  wantedView: View;
  /** Resolves when no picture is on its way. */
  drawn: Promise<unknown> = Promise.resolve();
  scene: Scene;
  morph = $state.raw<Morph>();
  /** The scene that the canvas painted last. */
  painted = $state.raw<Scene>();
  isDrawing = $state(false);
  /** The measure that colours the picture; undefined for the kinds of the operators. */
  colouring = $state<MeasureId>();

  readonly camera = new Camera(() => this.scene.bounds);
  readonly layout = new Work<Picture>();
  readonly morphProgress = new Tween(1, { duration: MORPH_MS, easing: easeCubicOut });

  constructor(
    private document: RemoteDocument,
    view: View,
    picture: Picture,
  ) {
    this.view = $state.raw(view);
    this.wantedView = $state.raw(view);
    this.scene = $state.raw(new Scene(picture));
  }

  get isSettled(): boolean {
    return !this.isDrawing && !this.morph && this.painted === this.scene;
  }

  /** Shows a view. Without an anchor, the middle of the viewport stays in place. */
  async show(view: View, anchor?: Anchor | 'start'): Promise<void> {
    const before = await this.draw(view);
    if (!before) return;
    const isHeld = anchor !== 'start' && this.holdStill(before, anchor);
    if (!isHeld || isLost(this.scene.bounds, this.camera.viewport, this.camera.transform.k)) {
      this.camera.jumpTo(this.start);
    }
  }

  /** Shows a view with a short animation. */
  async morphTo(view: View, anchor: Anchor): Promise<void> {
    const before = await this.draw(view);
    if (!before) return;
    if (!this.holdStill(before, anchor)) return this.camera.jumpTo(this.start);
    this.makeRoomFor(anchor, before);
    if (prefersReducedMotion.current) return;

    const morph = (this.morph = new Morph(before, this.snapshot));
    void this.morphProgress.set(0, { duration: 0 });
    void this.morphProgress.set(1);
    // A timer, since a hidden window gets no frames and would never settle.
    setTimeout(() => this.morph === morph && (this.morph = undefined), MORPH_MS);
  }

  /** Opens or closes a box, which stays under `point`. */
  async toggle(box: number, point?: Point): Promise<void> {
    const fold = this.scene.picture.boxes.fold[box];
    if (fold === Fold.none) return;
    const view = withFold(this.wantedView, this.scene.foldKeyOf(box), fold === Fold.closed);
    await this.morphTo(view, point ? { box, point } : anchorOn(this.scene, box));
  }

  /** The picture that shows stays, with its view. */
  cancelLayout(): void {
    this.layout.cancel();
    this.wantedView = this.view;
    this.isDrawing = false;
  }

  async colourBy(measure: MeasureId | undefined): Promise<void> {
    this.colouring = measure;
    await this.refresh();
    await this.turnToWorst();
  }

  /** Turns each stack to the member that is worst by the colouring, unless the view has moved on meanwhile. */
  async turnToWorst(): Promise<void> {
    const { colouring, wantedView } = this;
    const view = colouring && (await this.document.diagram.worstMembers(wantedView, colouring));
    if (view && wantedView === this.wantedView && colouring === this.colouring)
      await this.show(view);
  }

  /** Asks again for the picture, whose labels or colours have changed while nothing has moved. */
  async refresh(): Promise<void> {
    await this.drawn;
    const { view } = this;
    const picture = await this.document.diagram.draw(view, this.colouring);
    if (view !== this.view) return;
    const { scene } = this;
    this.scene = new Scene(picture);
    if (this.painted === scene) this.painted = this.scene;
  }

  /** Shows a new reading of the file, and leaves the camera where it is. */
  turnTo(document: RemoteDocument, view: View, picture: Picture): void {
    this.layout.cancel();
    this.document = document;
    this.setPicture(view, picture);
    if (this.scene.boxesIn(this.camera.visibleArea).length === 0) this.camera.jumpTo(this.start);
  }

  anchorAmong(boxes: readonly number[]): Anchor | undefined {
    const anchors = boxes.map((box) => anchorOn(this.scene, box));
    return anchors.find(({ point }) => contains(this.camera.visibleArea, point));
  }

  mount(canvas: HTMLElement): void {
    this.camera.attach(canvas);
    this.camera.jumpTo(this.start);
  }

  frame(bounds: Rectangle, centres = false): void {
    const { viewport, transform } = this.camera;
    const target = revealing(bounds, viewport, transform, centres);
    if (target !== transform) this.camera.glideTo(target);
  }

  frameAll(): void {
    this.camera.glideTo(fitting(this.scene.bounds, this.camera.viewport));
  }

  frameStart(): void {
    this.camera.glideTo(this.start);
  }

  private get start(): Snapshot['transform'] {
    const { bounds, picture } = this.scene;
    const box = startBox(this.scene);
    const start = box === undefined ? bounds : boundsOf(picture, box);
    return starting(bounds, start, this.camera.viewport);
  }

  private get snapshot(): Snapshot {
    return { scene: this.scene, transform: this.camera.transform, area: this.camera.visibleArea };
  }

  /** Gives the shot that the new picture replaced, or nothing if it failed or was cancelled. */
  private draw(view: View): Promise<Snapshot | undefined> {
    this.wantedView = view;
    this.isDrawing = true;
    const result = this.layout
      .follow(this.document.diagram.draw(view, this.colouring))
      .then((picture) => {
        const { state } = this.layout;
        if (picture) {
          const before = this.snapshot;
          this.setPicture(view, picture);
          return before;
        }
        if (state.phase === 'failed') notices.warn(asSentence(state.reason));
        if (this.drawn === result) this.cancelLayout();
        return undefined;
      });
    return (this.drawn = result);
  }

  private setPicture(view: View, picture: Picture): void {
    this.view = this.wantedView = view;
    this.scene = new Scene(picture);
    this.morph = undefined;
    this.isDrawing = false;
  }

  /** Slides a box that has grown into view, as far as it can go with the pointer still on it. */
  private makeRoomFor(anchor: Anchor, before: Snapshot): void {
    const box = counterpartOf(before.scene, anchor.box, this.scene);
    const point = carriedOver(anchor, before.scene, this.scene);
    if (box === undefined || !point || anchor.holdsRight) return;
    const bounds = boundsOf(this.scene.picture, box);
    this.camera.jumpTo(makingRoom(bounds, point[0], this.camera.transform));
  }

  /** Fails if the two pictures have nothing in common. */
  private holdStill({ scene, transform, area }: Snapshot, wanted: Anchor | undefined): boolean {
    const nearest = wanted ? [wanted] : anchorsIn(scene, area);
    // If the model's input is in view, keep it there after the relayout.
    const start = wanted ? undefined : startBox(scene);
    const atStart = nearest.filter(({ box }) => box === start);
    const anchors = [...atStart, ...nearest.slice(0, MAX_ANCHORS)];
    for (const anchor of anchors) {
      const point = carriedOver(anchor, scene, this.scene);
      if (!point) continue;
      this.camera.jumpTo(pinning(point, transform.apply(anchor.point), transform.k));
      return true;
    }
    return false;
  }
}
