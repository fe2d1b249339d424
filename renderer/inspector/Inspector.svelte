<script lang="ts">
  import { shell } from '../app/bridge';
  import type { Commands } from '../commands/commands.svelte';
  import Icon from '../controls/Icon.svelte';
  import type { Session } from '../session/session.svelte';
  import Row from './Row.svelte';
  import SelectionActions from './SelectionActions.svelte';
  import Wrapped from './Wrapped.svelte';

  const { session, commands }: { session: Session; commands: Commands } = $props();

  const { path, spellings, details } = $derived(session.selection);
  const { title, subtitle, headline, summary, reference, sections } = $derived(details);

  const { document } = $derived(session);
  /** New for each selection, but not when its details are only refreshed. */
  const subject = $derived({ path, document });

  const titles = $derived(sections.map((section) => section.title));

  let panel: HTMLElement;

  $effect(() => {
    void path;
    panel.scrollTop = 0;
  });
</script>

<div bind:this={panel} class="inspector" tabindex="-1" data-start>
  <h1>{title}</h1>
  {#if headline}
    <p class="headline">
      {#each headline.split(' · ') as fact, index (index)}
        {index > 0 ? '\u00a0· ' : ''}<span>{fact}</span>
      {/each}
    </p>
  {/if}
  {#if subtitle}
    <p class="muted mono"><Wrapped text={subtitle} /></p>
  {/if}
  {#if summary || reference}
    <p class="summary">
      <!-- A size stays on one line with its unit. -->
      {summary?.replace(/(\d) (?=[kMGT]?B$)/, '$1\u00a0')}
      {#if reference?.url}
        {const url = $derived(reference.url)}
        <button class="link reference" title={url} onclick={() => shell.openLink(url)}>
          {reference.text}<Icon name="outside" size={14} />
        </button>
      {:else}
        {reference?.text}
      {/if}
    </p>
  {/if}

  <SelectionActions {session} {commands} />

  {#if path}
    <section aria-label="Structure path">
      <h2 class="heading">Structure path</h2>
      <p class="path outlined"><Wrapped text={path} /></p>
      <div class="spellings">
        {#if spellings.length > 1}Copy as{/if}
        {#each spellings as { label, text } (label)}
          <button class="link" aria-label="Copy as {label}" onclick={() => session.copyPath(text)}>
            {spellings.length > 1 ? label : 'Copy'}
          </button>
        {/each}
      </div>
    </section>
  {/if}

  {#key subject}
    {#each sections as section, index (titles.indexOf(section.title) === index ? section.title : index)}
      <section aria-label={section.title}>
        <h2 class="heading">{section.title}</h2>
        <ul>
          {#each section.rows as row, rowIndex (rowIndex)}
            <Row {row} {session} />
          {/each}
        </ul>
        {#if section.isAbridged}
          <button class="link" onclick={() => session.showSectionInFull(section.title)}>
            Show all
          </button>
        {/if}
      </section>
    {/each}
  {/key}
</div>

<style>
  .inspector {
    flex: 1;
    padding: 13px 16px 24px;
    overflow: hidden auto;
    overflow-wrap: anywhere;
    outline-width: 1px;
  }

  h1 {
    font-size: 16px;
    line-height: 1.3;
  }

  .headline {
    margin: 4px 0 6px;
    font-weight: 500;
  }

  /* Lines break between facts. */
  .headline span {
    display: inline-block;
  }

  .summary {
    margin-top: 10px;
    color: var(--muted);
  }

  .reference {
    display: inline-flex;
    align-items: center;
  }

  section {
    margin-top: 18px;
  }

  h2 {
    margin-bottom: 4px;
  }

  .path {
    margin-top: 6px;
    padding: 7px 10px;
    font: 11.5px/1.55 var(--mono);
  }

  .spellings {
    display: flex;
    flex-wrap: wrap;
    gap: 0 10px;
    margin-top: 5px;
    color: var(--muted);
    font-size: 12px;
  }
</style>
