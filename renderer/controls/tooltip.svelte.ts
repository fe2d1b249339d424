// The window's one tooltip: for clipped text, for a `title`, and for what is in the picture.
import type { Summary } from '$contract/document-api';

const DELAY_MS = 450;

export interface Tip {
  readonly content: string | Summary;
  /** The tooltip goes under this area of the window, or else over it. */
  readonly anchor: DOMRectReadOnly;
}

class Tooltip {
  current = $state.raw<Tip>();

  private timer: number | undefined;
  private request = 0;

  /** Shows a tip after a pause, unless the pointer has moved on by then. */
  offer(make: () => Tip | undefined | Promise<Tip | undefined>): void {
    this.hide();
    const { request } = this;
    const show = (tip: Tip | undefined): void => {
      if (request === this.request) this.current = tip;
    };
    this.timer = window.setTimeout(() => void Promise.resolve(make()).then(show), DELAY_MS);
  }

  hide(): void {
    clearTimeout(this.timer);
    this.request++;
    this.current = undefined;
  }
}

export const tooltip = new Tooltip();

function isClipped(element: Element): boolean {
  const overflows =
    element.scrollWidth > element.clientWidth || element.scrollHeight > 1.5 * element.clientHeight;
  return overflows && getComputedStyle(element).overflow === 'hidden';
}

const compact = (text: string): string => text.replace(/\s+/g, '');

/** The clipped text under the pointer, and the title around it unless all of that is in sight. */
export function textFor(target: Element, titled: Element | null, title: string): string {
  const label = target.closest('.ellipsis');
  const clipped = label && isClipped(label) ? label.textContent.trim() : '';
  const isInSight =
    titled !== null &&
    compact(titled.textContent) === compact(title) &&
    ![titled, ...titled.querySelectorAll('span')].some(isClipped);
  if (isInSight) return '';
  return compact(title).includes(compact(clipped)) ? title : `${clipped}\n${title}`.trim();
}
