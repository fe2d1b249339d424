import { untrack } from 'svelte';
import { SvelteSet } from 'svelte/reactivity';

const open = new SvelteSet<HTMLDialogElement>();

export function isModalOpen(): boolean {
  return open.size > 0;
}

/** Shows a dialog, which counts as open until it closes or the returned function is called. */
export function showModal(dialog: HTMLDialogElement): () => void {
  const forget = (): void => void open.delete(dialog);
  dialog.showModal();
  untrack(() => open.add(dialog));
  dialog.addEventListener('close', forget, { once: true });
  return forget;
}
