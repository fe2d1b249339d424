<script lang="ts">
  import type { Analyses } from '../session/analysis.svelte';
  import { entryOf, withSymbol } from '../session/sizes';
  import SizeField from './SizeField.svelte';

  const { analyses, name, placeholder }: { analyses: Analyses; name: string; placeholder: string } =
    $props();

  const { assumptions } = $derived(analyses);
  const size = $derived(entryOf(assumptions.symbols, name));
</script>

<SizeField
  label="Size of {name}"
  {placeholder}
  sizes={size === undefined ? undefined : [size]}
  onchange={(sizes) =>
    analyses.run(withSymbol(assumptions, name, sizes?.[0], analyses.types.report?.lengths))}
/>
