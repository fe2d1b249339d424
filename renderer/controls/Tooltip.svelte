<script lang="ts">
  import { clamp } from '../canvas/geometry';
  import { textFor, tooltip } from './tooltip.svelte';

  const GAP = 6;

  /** The element whose `title` is taken off while it is hovered, or the system would show it too. */
  let lifted: { element: Element; title: string } | undefined;

  function offerFor(target: Element): void {
    const titled = lifted?.element.contains(target) ? lifted.element : target.closest('[title]');
    const title = titled?.getAttribute('title') ?? (titled && lifted?.title) ?? '';
    tooltip.offer(() => {
      const content = target.isConnected && textFor(target, titled, title);
      const anchor = (target.closest('.ellipsis') ?? titled ?? target).getBoundingClientRect();
      return content ? { content, anchor } : undefined;
    });
  }

  function enter({ target, buttons }: PointerEvent): void {
    if (!(target instanceof Element) || buttons !== 0) return;
    const element = target.closest('[title]');
    if (element) lifted = { element, title: element.getAttribute('title') ?? '' };
    element?.removeAttribute('title');
    offerFor(target);
  }

  function leave(): void {
    tooltip.hide();
    if (lifted?.element.hasAttribute('title') === false)
      lifted.element.setAttribute('title', lifted.title);
    lifted = undefined;
  }

  function focus({ target }: FocusEvent): void {
    if (target instanceof Element && target.matches('button:focus-visible')) offerFor(target);
  }

  /** As a popover, it shows over a modal dialog too. */
  function place(popover: HTMLElement): void {
    const anchor = tooltip.current?.anchor;
    if (!anchor) return;
    popover.togglePopover(true);
    const { width, height } = popover.getBoundingClientRect();
    const below = anchor.bottom + GAP;
    const top = below + height + GAP > innerHeight ? anchor.top - GAP - height : below;
    const left = clamp(anchor.left, GAP, innerWidth - width - GAP);
    popover.style.translate = `${Math.round(left)}px ${Math.round(Math.max(top, GAP))}px`;
  }

  const hide = (): void => tooltip.hide();
</script>

<svelte:document
  onpointerover={enter}
  onpointerout={leave}
  onfocusin={focus}
  onfocusout={hide}
  onpointerdowncapture={hide}
  onkeydowncapture={hide}
  onwheelcapture={hide}
/>
<svelte:window onblur={hide} />

{#if tooltip.current}
  {const { content } = $derived(tooltip.current)}
  <div {@attach place} popover="manual" role="tooltip">
    {#if typeof content === 'string'}
      {content}
    {:else}
      <strong>{content.title}</strong>
      {#if content.name}<p class="muted mono">{content.name}</p>{/if}
      {#each content.sections as rows, section (section)}
        <dl>
          {#each rows as { label, value }, index (index)}
            <dt class="muted">{label}</dt>
            <dd class="mono">{value}</dd>
          {/each}
        </dl>
      {/each}
      {#if content.remark}<p class="remark muted">{content.remark}</p>{/if}
    {/if}
  </div>
{/if}

<style>
  div {
    inset: 0 auto auto 0;
    max-width: min(460px, 100vw - 12px);
    max-height: calc(100vh - 12px);
    margin: 0;
    padding: 5px 9px;
    border-radius: var(--radius);
    font-size: 12px;
    overflow-wrap: anywhere;
    white-space: pre-line;
    pointer-events: none;
  }

  div:has(strong) {
    padding: 7px 10px;
    white-space: normal;
  }

  dl,
  .remark {
    margin-top: 5px;
    padding-top: 5px;
    border-top: 1px solid var(--border);
  }

  dl {
    display: grid;
    grid-template-columns: fit-content(220px) auto;
    align-items: baseline;
    gap: 1px 16px;
  }

  dd {
    text-align: right;
  }
</style>
