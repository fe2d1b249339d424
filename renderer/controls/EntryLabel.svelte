<!-- How an element reads in a row of any list. -->
<script lang="ts">
  import type { ElementRef } from '$contract/element';
  import type { Entry } from '$contract/lists';
  import Name from './Name.svelte';
  import Swatch from './Swatch.svelte';

  interface Props {
    entry: Omit<Entry, 'element'> & { element?: ElementRef | null; place?: string };
  }

  const { entry }: Props = $props();
</script>

{#if entry.tag}
  <span class="tag">{entry.tag}</span>
{:else if entry.tint}
  <Swatch kind={entry.tint} />
{/if}
<Name text={entry.label} />
{#if entry.module}
  <span class="name"><Name text={entry.module} /></span>
{/if}
{#if entry.name && entry.element?.kind === 'operation'}
  <span class="optional"><span class="name"><Name text={entry.name} /></span></span>
{:else if entry.name}
  <span class="name"><Name text={entry.name} /></span>
{/if}
{#if entry.place}
  <span class="place"><Name text={entry.place} /></span>
{/if}
{#if entry.note}
  <span class="note ellipsis">{entry.note}</span>
{/if}

<style>
  /* These take the room that the name leaves. */
  .name,
  .place,
  .note {
    color: var(--muted);
    font-size: 11.5px;
  }

  .name {
    display: flex;
    flex: 1000 0 3em;
    min-width: 0;
    max-width: max-content;
  }

  /* An operation's name that would be a stump wraps onto a second line, which is out of sight. */
  .optional {
    display: flex;
    flex: 1 0 0;
    flex-wrap: wrap;
    align-items: center;
    min-width: 0;
    height: 1lh;
    margin-left: -7px;
    overflow: hidden;

    .name {
      flex-basis: 4em;
    }

    &::before {
      width: 7px;
      height: 100%;
      content: '';
    }
  }

  .place {
    display: flex;
    flex: 1 0 40px;
    min-width: 0;
  }

  .note {
    flex: 100000 0 46px;
    max-width: max-content;
    margin-left: auto;
    font-variant-numeric: tabular-nums;
  }
</style>
