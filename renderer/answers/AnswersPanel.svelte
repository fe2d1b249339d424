<!-- The tabs under the picture. Their row is always there, and a tab opens upwards when chosen. -->
<script lang="ts">
  import type { AppState } from '../app/app-state.svelte';
  import IconButton from '../controls/IconButton.svelte';
  import Splitter from '../controls/Splitter.svelte';
  import Tabs from '../controls/Tabs.svelte';
  import { ANSWER_TABS, type Session } from '../session/session.svelte';
  import WeightsTab from '../weights/WeightsTab.svelte';

  const { app, session }: { app: AppState; session: Session } = $props();

  const LOWEST = 160;
  const HIGHEST = 1200;

  let dragged = $state<number>();
  const height = $derived(dragged ?? Math.max(app.settings.answersHeight, LOWEST));
  const isOpen = $derived(session.answerTab !== undefined);

  function close(): void {
    session.answerTab = undefined;
  }
</script>

<section aria-label="Answers" style:height={isOpen ? `${height}px` : undefined}>
  <Tabs tabs={ANSWER_TABS} bind:current={session.answerTab} isLazy>
    {#snippet beside()}
      {#if isOpen}<IconButton icon="down" label="Close the Tab" onclick={close} />{/if}
    {/snippet}
    {#snippet panel()}
      {#key session.document}
        <WeightsTab {session} />
      {/key}
    {/snippet}
  </Tabs>
  {#if isOpen}
    <Splitter
      label="Answers height"
      side="bottom"
      size={height}
      least={LOWEST}
      most={HIGHEST}
      ondrag={(size) => (dragged = size)}
      onresize={(answersHeight) => app.changeSettings({ answersHeight })}
      oncollapse={close}
    />
  {/if}
</section>

<style>
  section {
    position: relative;
    display: flex;
    flex: none;
    flex-direction: column;
    max-height: 75%;
    margin-bottom: -1px;
    border-top: 1px solid var(--border);
    background: var(--panel);
    container-type: inline-size;
  }
</style>
