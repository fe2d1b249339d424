<script lang="ts">
  import type { Sizes } from '../session/sizes.svelte';
  import SizeField from './SizeField.svelte';

  const { sizes, name, placeholder }: { sizes: Sizes; name: string; placeholder: string } =
    $props();

  const { symbols } = $derived(sizes.assumptions);
</script>

<SizeField
  label="Size of {name}"
  {placeholder}
  sizes={Object.hasOwn(symbols, name) ? [symbols[name]] : undefined}
  onchange={(given) => sizes.setSymbol(name, given?.[0])}
/>
