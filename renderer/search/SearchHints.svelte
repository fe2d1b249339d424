<!-- What the search box understands, shown while it is empty. -->
<script lang="ts">
  const { onpick }: { onpick(example: string): void } = $props();

  const HINTS = [
    ['layer3 conv', 'words in a name or operator'],
    ['op:Conv attr:group>1', 'an operator and an attribute'],
    ['block:attention', 'standard blocks, also mlp, moe…'],
    ['dtype:int64 rank>1', 'the types of values'],
    ['is:dynamic', 'sizes that are not fixed'],
    ['shape:*x768', 'a shape'],
    ['MatMul > Add', 'a chain of operations'],
    ['/layers\\.\\d+/', 'a regular expression'],
  ];
</script>

<ul aria-label="Examples">
  {#each HINTS as [example, meaning] (example)}
    <li>
      <button class="hbox hoverable" tabindex="-1" onclick={() => onpick(example)}>
        <code>{example}</code>
        {meaning}
      </button>
    </li>
  {/each}
</ul>

<style>
  ul {
    padding-bottom: 4px;
  }

  button {
    width: 100%;
    height: 26px;
    padding: 0 12px;
    color: var(--muted);
    font-size: 12px;
  }

  code {
    width: 190px;
    color: var(--text);
    font: 11.5px var(--mono);
  }
</style>
