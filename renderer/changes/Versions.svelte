<!-- Something as it was and as it is, one over the other. -->
<script lang="ts">
  import { CHANGE_SIGNS } from '$contract/changes-api';
  import { appearance } from '../app/appearance.svelte';

  const { versions }: { versions: readonly [before: string, after: string] } = $props();

  const [added, removed] = $derived(appearance.palette.shades.changes);
</script>

<div>
  <del style:--colour={removed}><b>{CHANGE_SIGNS.removed}</b>{versions[0]}</del>
  <ins style:--colour={added}><b>{CHANGE_SIGNS.added}</b>{versions[1]}</ins>
</div>

<style>
  div {
    max-height: 260px;
    margin: 3px 0 2px;
    overflow: auto;
    border-radius: var(--radius);
    font: 11.5px/1.55 var(--mono);
  }

  del,
  ins {
    display: flex;
    gap: 7px;
    padding: 2px 9px;
    background: color-mix(in srgb, var(--colour) 55%, transparent);
    text-decoration: none;
  }
</style>
