<script lang="ts">
  import type { DetailRow } from '$contract/document-api';
  import Histograms from '../changes/Histograms.svelte';
  import Versions from '../changes/Versions.svelte';
  import { showNameMenu } from '../commands/menus';
  import type { Session } from '../session/session.svelte';
  import TensorCard from '../weights/TensorCard.svelte';
  import LongList from './LongList.svelte';
  import Wrapped from './Wrapped.svelte';

  const { row, session }: { row: DetailRow; session: Session } = $props();

  const isInferred = $derived(row.tone === 'inferred');
</script>

<li data-tone={row.tone}>
  {#if row.label || row.link}
    <span>
      <span class="muted">{row.label}</span>
      {#if row.link}
        {const { text, element } = $derived(row.link)}
        <!-- A link, unlike a button, wraps with the text around it and can be selected. -->
        <a
          class="link"
          href="#{element.kind}-{element.id}"
          draggable="false"
          onclick={(event) => {
            event.preventDefault();
            void session.goTo(element);
          }}
          oncontextmenu={async () =>
            showNameMenu((await session.document.inspector.select(element, [])).name)}
        >
          <Wrapped {text} />
        </a>
      {/if}
    </span>
  {/if}
  {#if row.value}
    <span
      class={['value', { inferred: isInferred }]}
      title={isInferred ? 'Inferred: the file does not state it' : undefined}
    >
      {row.value}
    </span>
  {/if}
  {#if row.declared}
    <div
      class={['declared ellipsis', row.declared.conflicts ? 'warning' : 'muted']}
      title={row.declared.text}
    >
      in the file <span class="mono">{row.declared.text}</span>
    </div>
  {/if}
  {#if row.block !== undefined}
    <pre>{row.block}</pre>
  {/if}
  {#if row.versions}
    <Versions versions={row.versions} />
  {/if}
  {#if row.histograms}
    <Histograms {session} tensors={row.histograms} />
  {/if}
  {#if row.remark}
    <p>{row.remark}</p>
  {/if}
  {#if row.list !== undefined}
    <LongList {session} list={row.list} name={row.label ?? ''} />
  {/if}
  {#if row.tensor}
    {#key row.tensor.forms[0].version}<TensorCard {session} {...row.tensor} />{/key}
  {/if}
</li>

<style>
  li {
    display: flex;
    flex-wrap: wrap;
    align-items: baseline;
    column-gap: 12px;
    padding: 2.5px 0;
  }

  [data-tone='muted'],
  p {
    color: var(--muted);
  }

  a {
    text-decoration: none;
  }

  .value {
    margin-left: auto;
    font-family: var(--mono);
    font-size: 11.5px;
    line-height: 1.6;
    text-align: right;
  }

  li > :global(:is(div, p, pre)) {
    flex-basis: 100%;
    min-width: 0;
  }

  .declared {
    font-size: 11.5px;
    text-align: right;
  }

  pre {
    max-height: 260px;
    margin: 3px 0 2px;
    padding: 6px 9px;
    overflow: auto;
    border-radius: var(--radius);
    background: var(--ground);
    font: 11.5px/1.55 var(--mono);
    white-space: pre-wrap;
  }

  p {
    font-size: 12px;
  }

  [data-tone='warning'] p {
    color: var(--warning);
  }
</style>
