<!-- Which function runs, and in which phase, for a model that has several of either. -->
<script lang="ts">
  import type { Phase, TypesReport } from '$contract/types-api';
  import { capitalised, printable } from '$contract/wording';
  import Segments from '../controls/Segments.svelte';
  import type { Session } from '../session/session.svelte';
  import SizeField from './SizeField.svelte';

  const { session, report }: { session: Session; report: TypesReport } = $props();

  const TOKENS = { prefill: 'New tokens', decode: 'Cached tokens' };

  const { analyses } = $derived(session);
  const { functions, presets, preset } = $derived(report);
  const phases = $derived(
    Object.fromEntries(presets.map(({ phase }) => [phase, capitalised(phase)])),
  );
  const shown = $derived(functions.find(({ name }) => name === analyses.assumptions.function));

  function use(wanted: Phase | undefined, tokens?: number): void {
    const chosen = presets.find(({ phase }) => phase === wanted);
    if (!chosen) return;
    const count = Math.min(Math.max(tokens ?? chosen.tokens, 1), chosen.maxTokens);
    void analyses.usePreset(chosen.phase, count);
  }
</script>

{#if functions.length > 1 || presets.length > 0}
  <div class="choices">
    {#if functions.length > 1}
      <label class="row hbox">
        <span class="muted">Function</span>
        <select
          class="field compact"
          aria-label="Function"
          bind:value={() => shown?.graph, (id = 0) => void session.goTo({ kind: 'graph', id })}
        >
          {#each functions as { name, graph } (graph)}
            <option value={graph}>{printable(name)}</option>
          {/each}
        </select>
      </label>
    {/if}
    {#if presets.length > 0}
      <Segments
        label="Phase"
        choices={phases}
        bind:current={() => preset?.phase ?? '', (phase) => use(phase as Phase, preset?.tokens)}
      />
      {#if preset && preset.phase in phases}
        <div class="row tokens hbox">
          <span class="muted ellipsis">{TOKENS[preset.phase]}</span>
          <SizeField
            label={TOKENS[preset.phase]}
            placeholder=""
            sizes={[preset.tokens]}
            onchange={(sizes) => use(preset.phase, sizes?.[0])}
          />
        </div>
      {/if}
    {/if}
  </div>
{/if}

<style>
  .choices {
    display: flex;
    flex-wrap: wrap;
    grid-column: 1 / -1;
    align-items: center;
    gap: 5px 12px;
    margin: 4px 0;
  }

  .row {
    flex: 1 1 auto;
    max-width: 260px;
    justify-content: space-between;
    gap: 8px;
    min-width: 0;
  }

  .tokens :global(.field) {
    flex: none;
    width: 64px;
  }
</style>
