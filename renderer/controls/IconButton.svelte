<script lang="ts">
  import Icon from './Icon.svelte';
  import type { IconName } from './icons';

  const { icon, label, onclick }: { icon: IconName; label: string; onclick(): void } = $props();
</script>

<button class="button icon" aria-label={label} title={label} {onclick}>
  <Icon name={icon} />
</button>
