<script lang="ts">
  import { pathOf } from './bridge';
  import { notices } from './notices.svelte';

  const { ondrop }: { ondrop(files: string[]): void } = $props();

  /** Entering a child comes before leaving its parent, so the two are counted. */
  let depth = $state(0);

  function forFiles(handle: (files: File[]) => void): (event: DragEvent) => void {
    return (event) => {
      if (!event.dataTransfer?.types.includes('Files')) return;
      event.preventDefault();
      handle([...event.dataTransfer.files]);
    };
  }

  function open(files: File[]): void {
    depth = 0;
    const paths = files.map(pathOf).filter((path) => path !== '');
    if (paths.length > 0) ondrop(paths);
    else notices.warn('That is not a file on this computer. Save it first, then open it.');
  }
</script>

<svelte:window
  ondragenter={forFiles(() => depth++)}
  ondragleave={forFiles(() => depth--)}
  ondragover={forFiles(() => {})}
  ondrop={forFiles(open)}
/>

{#if depth > 0}
  <div class="target">Drop to open</div>
{/if}

<style>
  .target {
    position: fixed;
    inset: 10px;
    display: grid;
    place-items: center;
    border: 2px dashed var(--accent);
    border-radius: 14px;
    background: color-mix(in srgb, var(--selected) 88%, transparent);
    color: var(--accent);
    font-size: 20px;
    font-weight: 600;
    pointer-events: none;
  }
</style>
