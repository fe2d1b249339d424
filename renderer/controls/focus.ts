// Moves the keyboard's focus between the window's panels, and keeps it from getting lost.

const PANELS = ['sidebar', 'picture', 'answers', 'inspector'] as const;

type Panel = (typeof PANELS)[number];

/** The picture and the inspector take the focus as a whole, and mark themselves with `data-start`. */
const MAIN = '[data-start], [role=tree], [role=listbox]';
/** Controls on which a stray Enter changes nothing, the best first. */
const RESTING_PLACES = [MAIN, '[role=tab][tabindex="0"]'];
/** Controls at which work in a panel starts, the best first. */
const STARTING_PLACES = [MAIN, '.primary', 'input.field', ...RESTING_PLACES];

function canHaveFocus(element: Element): boolean {
  return element.checkVisibility() && !element.matches(':disabled');
}

function firstIn(area: Element | null | undefined, selectors: string[]): HTMLElement | undefined {
  return selectors
    .flatMap((selector) => [...(area?.querySelectorAll<HTMLElement>(selector) ?? [])])
    .find(canHaveFocus);
}

function startOf(panel: Panel): HTMLElement | undefined {
  return firstIn(document.querySelector(`[data-panel=${panel}]`), STARTING_PLACES);
}

export function focusPanel(panel: Panel): void {
  startOf(panel)?.focus({ preventScroll: true });
}

export function focusNextPanel(step: 1 | -1): void {
  const open = PANELS.filter(startOf);
  const current = document.activeElement?.closest<HTMLElement>('[data-panel]')?.dataset.panel;
  const index = open.findIndex((panel) => panel === current);
  const next = index < 0 ? 'picture' : open.at((index + step) % open.length);
  if (next) focusPanel(next);
}

/**
 * When the focused control is removed, hidden or disabled, the focus goes to another in its panel
 * or dialog, or else to the picture. The browser would drop it, and Tab would start from the top.
 */
export function keepFocus(root: HTMLElement): () => void {
  let last: { control: Element; area: Element | null } | undefined;
  let frame = 0;

  function remember({ target }: FocusEvent): void {
    if (target instanceof Element)
      last = { control: target, area: target.closest('dialog, [data-panel]') };
  }

  function recover(): void {
    frame = 0;
    const isElsewhere = ![document.body, last?.control].includes(document.activeElement ?? root);
    if (!last || isElsewhere || canHaveFocus(last.control)) return;
    const places = last.area?.matches('dialog') ? ['input, button'] : RESTING_PLACES;
    (firstIn(last.area, places) ?? startOf('picture'))?.focus({ preventScroll: true });
  }

  const observer = new MutationObserver(() => (frame ||= requestAnimationFrame(recover)));
  observer.observe(root, {
    subtree: true,
    childList: true,
    attributeFilter: ['hidden', 'disabled', 'open'],
  });
  root.addEventListener('focusin', remember);
  return () => {
    observer.disconnect();
    cancelAnimationFrame(frame);
    root.removeEventListener('focusin', remember);
  };
}
