<!-- What a run found, each with the way to its operation. -->
<script lang="ts">
  import type { RunFinding, RunReport } from '$contract/run-api';
  import Icon from '../controls/Icon.svelte';
  import Wrapped from '../inspector/Wrapped.svelte';
  import type { Running } from './running.svelte';

  const { running, report }: { running: Running; report: RunReport } = $props();
</script>

<ul>
  {@render item(report.failure, 'Go to the operation')}
  {@render item(report.comparison?.divergence, 'Go to where they part')}
  {@render item(report.nonFinite, 'Go to the first NaN or Inf')}
  {#each report.coverageNotes as text (text)}{@render item({ text })}{/each}
</ul>

{#snippet item(finding: RunFinding | undefined, action?: string)}
  {#if finding}
    <li>
      <span class={['hbox', finding.place ? 'warning' : 'muted']}>
        <Icon name={finding.place ? 'warning' : 'info'} size={13} />
      </span>
      <div>
        {#if finding.place}
          <button class="link" onclick={() => running.goTo(finding)}>{action}</button>
        {/if}
        <p><Wrapped text={finding.text} /></p>
      </div>
    </li>
  {/if}
{/snippet}

<style>
  li {
    display: grid;
    grid-template-columns: auto minmax(0, 1fr);
    align-items: start;
    gap: 6px;
    margin: 4px 0;
    overflow-wrap: anywhere;
  }

  span {
    height: 1lh;
  }

  button {
    font-weight: 600;
  }
</style>
