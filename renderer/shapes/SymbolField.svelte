<script lang="ts">
  import type { Analysis } from '../session/analysis.svelte';
  import { entryOf, withSymbol } from '../session/sizes';
  import SizeField from './SizeField.svelte';

  const { analysis, name, placeholder }: { analysis: Analysis; name: string; placeholder: string } =
    $props();

  const size = $derived(entryOf(analysis.assumptions.symbols, name));
</script>

<SizeField
  label="Size of {name}"
  {placeholder}
  sizes={size === undefined ? undefined : [size]}
  onchange={(sizes) => analysis.run(withSymbol(analysis.assumptions, name, sizes?.[0]))}
/>
