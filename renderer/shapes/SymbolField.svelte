<script lang="ts">
  import type { Analyses } from '../session/analysis.svelte';
  import { entryOf, withSymbol } from '../session/sizes';
  import SizeField from './SizeField.svelte';

  const { analyses, name, placeholder }: { analyses: Analyses; name: string; placeholder: string } =
    $props();

  const size = $derived(entryOf(analyses.assumptions.symbols, name));
</script>

<SizeField
  label="Size of {name}"
  {placeholder}
  sizes={size === undefined ? undefined : [size]}
  onchange={(sizes) => analyses.run(withSymbol(analyses.assumptions, name, sizes?.[0]))}
/>
