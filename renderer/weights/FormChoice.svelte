<script lang="ts">
  import type { TensorForm } from '$contract/weights-api';
  import Segments from '../controls/Segments.svelte';
  import type { TensorViewState } from './tensor-view-state.svelte';

  const { look }: { look: TensorViewState } = $props();
  const labelOf = (form: TensorForm): string =>
    look.forms.find((each) => each.form === form)?.label ?? '';
  const choices = $derived({ stored: labelOf('stored'), dequantized: labelOf('dequantized') });
</script>

{#if look.forms.length > 1}
  <div>
    <Segments label="Form" {choices} bind:current={look.form} />
    <span class="ellipsis" title={look.tensor.type}>{look.tensor.type}</span>
  </div>
{:else if look.tensor.caution}
  <p>As stored: {look.tensor.caution}.</p>
{/if}

<style>
  div {
    display: flex;
    align-items: center;
    justify-content: space-between;
    gap: 8px;
  }

  p {
    margin: 0;
    color: var(--muted);
    font-size: 11px;
  }

  span {
    color: var(--muted);
    font: 11px var(--mono);
  }
</style>
