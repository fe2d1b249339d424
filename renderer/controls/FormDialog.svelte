<!-- A few choices about a file to save, or an edit. It is open for as long as it is there. -->
<script lang="ts">
  import type { Snippet } from 'svelte';
  import { showModal } from './modals.svelte';

  interface Props {
    title: string;
    /** Pairs of a label and a control, and paragraphs. */
    children: Snippet;
    /** Buttons besides Save and Cancel. */
    buttons?: Snippet;
    /** The label of the main button. */
    action?: string;
    canSave?: boolean;
    /** It has a preview, and takes more of the window. */
    isLarge?: boolean;
    /** The dialog closes, unless this prevents the event's default. */
    onsave(event: Event): void;
    onclose(): void;
  }

  const {
    title,
    children,
    buttons,
    action = 'Save…',
    canSave = true,
    isLarge,
    onsave,
    onclose,
  }: Props = $props();
</script>

<dialog class={{ large: isLarge }} {@attach showModal} aria-label={title} closedby="any" {onclose}>
  <form method="dialog">
    <h1>{title}</h1>
    <div class="fields">{@render children()}</div>
    <footer>
      <button class="button primary" disabled={!canSave} onclick={onsave}>{action}</button>
      {@render buttons?.()}
      <button class="button">Cancel</button>
    </footer>
  </form>
</dialog>

<style>
  dialog {
    overflow-y: auto;
  }

  .large {
    width: 680px;
    margin: auto;
  }

  form {
    padding: 16px 18px;
  }

  .fields {
    display: grid;
    grid-template-columns: auto minmax(0, 1fr);
    align-items: center;
    justify-items: start;
    gap: 10px 16px;
    margin: 14px 0 18px;
  }

  .fields > :global(:is(span, p)) {
    color: var(--muted);
  }

  .fields > :global(label) {
    display: flex;
    align-items: center;
    gap: 7px;
  }

  .fields > :global(:is(p, .wide)) {
    grid-column: 1 / -1;
    justify-self: stretch;
    overflow-wrap: anywhere;
  }

  /* The first button, which Enter presses, goes at the right. */
  footer {
    display: flex;
    flex-direction: row-reverse;
    gap: 8px;
  }
</style>
