<script lang="ts">
  import { releaseOf, titleOf } from '$contract/targets';
  import Icon from '../controls/Icon.svelte';
  import type { Session } from '../session/session.svelte';

  const { session }: { session: Session } = $props();

  const { stage, measures, analyses } = $derived(session);
  const title = $derived(measures.find(({ id }) => id === stage.colouring)?.title);
  /** These become measures once they are chosen. The many systems are chosen in the Checks tab. */
  const targets = $derived(
    (analyses.checks.report?.targets ?? []).filter((target) => !releaseOf(target)),
  );

  function choose(id: string): Promise<void> {
    return targets.includes(id) ? session.checkFor(id) : stage.colourBy(id || undefined);
  }
</script>

<!-- The list lies unseen over a label that is only as wide as the present choice. -->
<label class="button" title="Colour: {title ?? 'Kind'}">
  <span class="ellipsis" aria-hidden="true">Colour: {title ?? 'Kind'}</span>
  <Icon name="down" size={12} />
  <select aria-label="Colour by" bind:value={() => stage.colouring ?? '', choose}>
    <option value="">Kind of operator</option>
    {#each measures.filter(({ id }) => !targets.includes(id)) as { id, title } (id)}
      <option value={id}>{title}</option>
    {/each}
    {#each targets as target (target)}
      <option value={target}>For {titleOf(target)}</option>
    {/each}
  </select>
</label>

<style>
  label {
    position: relative;
    flex: 0 1 auto;
    min-width: 84px;
    max-width: 200px;
    line-height: 26px;
  }

  label:has(:focus-visible) {
    outline: 2px solid var(--accent);
    outline-offset: -1px;
  }

  select {
    position: absolute;
    inset: 0;
    width: 100%;
    opacity: 0;
    cursor: pointer;
  }
</style>
