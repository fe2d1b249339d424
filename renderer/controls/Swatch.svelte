<script lang="ts">
  import type { OperatorKind } from '$contract/operator-kind';
  import { appearance } from '../app/appearance.svelte';

  const { kind }: { kind: OperatorKind } = $props();
</script>

<span style:background={appearance.palette.tints[kind]}></span>

<style>
  span {
    flex: none;
    width: 3px;
    height: 13px;
    border-radius: 2px;
  }
</style>
