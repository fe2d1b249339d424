<!-- Asks a question, again whenever it changes, and shows its progress, its fault or its answer. -->
<script lang="ts" generics="Result">
  import type { Snippet } from 'svelte';
  import type { Pending } from '../app/bridge';
  import { Work } from '../app/work.svelte';
  import WorkStatus from './WorkStatus.svelte';

  interface Props {
    /** The work in progress, as in "Reading…". */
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
    <WorkStatus {work} {label} onstart={() => work.follow(ask())} />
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
</style>
