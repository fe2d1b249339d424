import { ZoomTransform, easeCubicOut, select, zoom, zoomIdentity } from 'd3';
import type { D3ZoomEvent, Selection } from 'd3';
import { prefersReducedMotion } from 'svelte/motion';
import type { Rectangle } from '$contract/picture/picture';
import { isSecondaryClick } from './buttons';
import { fitting } from './framing';
import { clamp, type Size } from './geometry';

const MAX_SCALE = 4;
const GLIDE_MS = 220;

/** A longer way than this many viewports is a blur, so the camera jumps. */
const MAX_GLIDE = 3;

/** Dragging stops while this much of the picture is still in view. */
const KEPT_IN_VIEW = 60;

/** A notice or a legend that comes or goes under the picture leaves that still. */
const MAX_ROW_HEIGHT = 100;

/** The part of the picture that shows, and the gestures that move it. */
export class Camera {
  transform = $state.raw(zoomIdentity);
  viewport = $state.raw<Size>({ width: 0, height: 0 });

  private surface: Selection<HTMLElement, unknown, null, undefined> | undefined;

  private readonly behaviour = zoom<HTMLElement, unknown>()
    .clickDistance(4)
    .filter(isZoomGesture)
    // A pinch comes as many small steps and a mouse wheel as few large ones.
    .wheelDelta((event: WheelEvent) => clamp(-event.deltaY / 100, -0.3, 0.3))
    .constrain((transform) => this.keptInView(transform))
    .on('start', () => this.limitScale())
    .on('zoom', (event: D3ZoomEvent<HTMLElement, unknown>) => (this.transform = event.transform));

  constructor(private readonly pictureBounds: () => Rectangle) {}

  /** The visible area in the picture's coordinates. */
  get visibleArea(): Rectangle {
    const { k, x, y } = this.transform;
    const { width, height } = this.viewport;
    return { x: -x / k, y: -y / k, width: width / k, height: height / k };
  }

  attach(element: HTMLElement): void {
    this.viewport = { width: element.clientWidth, height: element.clientHeight };
    this.surface = select(element).call(this.behaviour).on('dblclick.zoom', null);
    this.surface.on('wheel.pan', (event: WheelEvent) => this.scroll(event), { passive: false });
  }

  /** Resizing keeps the middle in place, except that a tall picture holds on to the top. */
  resize(viewport: Size): void {
    if (viewport.width === this.viewport.width && viewport.height === this.viewport.height) return;
    const { k, x, y } = this.transform;
    const isTall = this.pictureBounds().height * k > viewport.height;
    const dx = (viewport.width - this.viewport.width) / 2;
    const growth = viewport.height - this.viewport.height;
    const dy = isTall || Math.abs(growth) <= MAX_ROW_HEIGHT ? 0 : growth / 2;
    this.viewport = viewport;
    // A jump would end a glide that is under way.
    if (dx !== 0 || dy !== 0) this.jumpTo(new ZoomTransform(k, x + dx, y + dy));
  }

  jumpTo(transform: ZoomTransform): void {
    if (this.surface) this.behaviour.transform(this.surface, transform);
  }

  glideTo(transform: ZoomTransform): void {
    const { width, height } = this.viewport;
    const [x, y] = this.transform.apply(transform.invert([width / 2, height / 2]));
    const isFar = Math.hypot(x / width - 0.5, y / height - 0.5) > MAX_GLIDE;
    if (isFar || prefersReducedMotion.current) return this.jumpTo(transform);
    const glide = this.surface?.transition().duration(GLIDE_MS).ease(easeCubicOut);
    if (glide) this.behaviour.transform(glide, transform);
  }

  zoomBy(factor: number): void {
    this.zoomTo(this.transform.k * factor);
  }

  zoomTo(scale: number): void {
    this.limitScale();
    if (this.surface) this.behaviour.scaleTo(this.surface, scale);
  }

  /** Pans by pixels of the viewport. */
  panBy(dx: number, dy: number): void {
    const { k } = this.transform;
    if (this.surface) this.behaviour.translateBy(this.surface, -dx / k, -dy / k);
  }

  private scroll(event: WheelEvent): void {
    event.preventDefault();
    if (isZoomGesture(event)) return;
    if (event.shiftKey && event.deltaX === 0) this.panBy(event.deltaY, 0);
    else this.panBy(event.deltaX, event.deltaY);
  }

  private limitScale(): void {
    const smallest = fitting(this.pictureBounds(), this.viewport).k / 2;
    this.behaviour.scaleExtent([Math.min(smallest, 0.25), MAX_SCALE]);
  }

  private keptInView({ k, x, y }: ZoomTransform): ZoomTransform {
    const { width, height } = this.pictureBounds();
    return new ZoomTransform(
      k,
      clamp(x, KEPT_IN_VIEW - width * k, this.viewport.width - KEPT_IN_VIEW),
      clamp(y, KEPT_IN_VIEW - height * k, this.viewport.height - KEPT_IN_VIEW),
    );
  }
}

/** The wheel alone scrolls; with Ctrl, as a pinch also reports, it zooms. */
function isZoomGesture(event: MouseEvent): boolean {
  return event.type === 'wheel' ? event.ctrlKey || event.metaKey : !isSecondaryClick(event);
}
