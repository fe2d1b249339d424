<!-- Work that is under way. Most ends at once, so this shows only after a moment. -->
<script lang="ts">
  const { label, fraction, oncancel }: { label: string; fraction: number; oncancel(): void } =
    $props();
</script>

<div class="hbox">
  <span class="ellipsis">{label}</span>
  <progress aria-label={label} value={fraction}></progress>
  <button class="link" onclick={oncancel}>Cancel</button>
</div>

<style>
  div {
    gap: 10px;
    min-width: 0;
    color: var(--muted);
    font-size: 12px;
    animation: appear 0s 0.2s backwards;
  }

  progress {
    flex: 1 1 90px;
    min-width: 40px;
    max-width: 240px;
    height: 4px;
  }

  button {
    flex: none;
  }

  @keyframes appear {
    from {
      visibility: hidden;
    }
  }
</style>
