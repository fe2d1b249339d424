<!-- Says under the picture that shapes conflict, and leads to the first conflict and on to the others. -->
<script lang="ts">
  import { sameElement } from '$contract/element';
  import type { TypesReport } from '$contract/types-api';
  import { asSentence, counted } from '$contract/wording';
  import Icon from '../controls/Icon.svelte';
  import type { Session } from '../session/session.svelte';

  const { session, report }: { session: Session; report: TypesReport } = $props();

  const { conflicts, conflictCount } = $derived(report);
  const selected = $derived(
    conflicts.findIndex(({ element }) => sameElement(element, session.selection.element)),
  );
  const next = $derived(conflicts[selected + 1] ?? conflicts[0]);
  const action = $derived.by(() => {
    if (conflicts.length === 1) return 'Go to it';
    return next === conflicts[0] ? 'Go to the first' : 'Go to the next';
  });
</script>

<div class="hbox" role="status" aria-label="Conflicts">
  <span class="sign hbox"><Icon name="error" /></span>
  <span class="ellipsis">{counted(conflictCount, 'shape conflict')}</span>
  <button class="link" title={asSentence(next.message)} onclick={() => session.goTo(next.element)}>
    {action}
  </button>
</div>

<style>
  div {
    gap: 7px;
    white-space: nowrap;
  }

  button {
    margin-right: 9px;
  }

  .sign {
    color: var(--error);
  }
</style>
