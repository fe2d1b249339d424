<script lang="ts">
  import Segments from '../controls/Segments.svelte';
  import type { TensorLook } from './tensor-look.svelte';

  const { look }: { look: TensorLook } = $props();
</script>

{#if look.forms.length > 1}
  <div>
    <Segments
      label="Form"
      choices={{ stored: 'Stored', dequantized: 'Dequantized' }}
      bind:current={look.form}
    />
    <span class="ellipsis" title={look.tensor.type}>{look.tensor.type}</span>
  </div>
{/if}

<style>
  div {
    display: flex;
    align-items: center;
    justify-content: space-between;
    gap: 8px;
  }

  span {
    color: var(--muted);
    font: 11px var(--mono);
  }
</style>
