<!-- Asks a question, again whenever it changes, and shows its progress, its fault or its answer. -->
<script lang="ts" generics="Result">
  import type { Snippet } from 'svelte';
  import { asSentence } from '$contract/wording';
  import type { Pending } from '../app/bridge';
  import { Work } from '../app/work.svelte';
  import Progress from './Progress.svelte';

  interface Props {
    /** What is being done, as in "Reading…". */
    label: string;
    /** The room that the answer will take, so that nothing moves when it comes. */
    height?: string;
    ask(): Pending<Result>;
    children: Snippet<[Result]>;
  }

  const { label, height, ask, children }: Props = $props();

  const work = new Work<Result>();
  $effect(() => {
    void work.follow(ask());
    return () => work.cancel();
  });
</script>

{#if work.state.phase === 'done'}
  {@render children(work.state.result)}
{:else}
  <div style:min-height={height} aria-busy={work.state.phase === 'running'}>
    {#if work.state.phase === 'running'}
      <Progress {label} fraction={work.state.fraction} oncancel={() => work.cancel()} />
    {:else if work.state.phase === 'failed'}
      <p role="alert">{asSentence(work.state.cause)}</p>
    {:else}
      <button class="link" onclick={() => work.follow(ask())}>Cancelled. Start again</button>
    {/if}
  </div>
{/if}

<style>
  div {
    display: grid;
    grid-template-columns: minmax(0, 320px);
    flex: 1;
    place-content: center;
    padding: 0 8px;
    font-size: 12px;
    text-align: center;
  }

  p {
    color: var(--warning);
    overflow-wrap: anywhere;
  }
</style>
