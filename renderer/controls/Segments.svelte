<!-- A choice among a few things, all of them in sight. -->
<script lang="ts" generics="Key extends string">
  interface Props {
    label: string;
    /** Each choice's text, by its key. */
    choices: Partial<Record<Key, string>>;
    current: Key;
    /** It fills its row, and goes on in further ones. */
    wraps?: boolean;
    disabled?: boolean;
  }

  let { label, choices, current = $bindable(), wraps, disabled }: Props = $props();

  const name = $props.id();
</script>

<div class={{ wraps }} role="radiogroup" aria-label={label}>
  {#each Object.entries<string | undefined>(choices) as [key, text] (key)}
    <label class="muted" title={wraps ? text : undefined}>
      <input class="unseen" type="radio" {name} value={key} {disabled} bind:group={current} />
      {text}
    </label>
  {/each}
</div>

<style>
  div {
    display: inline-flex;
    flex: none;
    padding: 2px;
    border-radius: var(--radius);
    background: var(--hover);
    font-size: 12px;
  }

  label {
    position: relative;
    padding: 2px 9px;
    border-radius: 5px;
    white-space: nowrap;
    cursor: pointer;
  }

  .wraps {
    display: flex;
    flex-wrap: wrap;

    label {
      flex: auto;
      overflow: hidden;
      text-align: center;
      text-overflow: ellipsis;
    }
  }

  div:has(:disabled) {
    opacity: 0.5;
    pointer-events: none;
  }

  label:has(:checked) {
    background: light-dark(var(--raised), #ffffff24);
    box-shadow: 0 1px 2px #00000022;
    color: var(--text);
  }

  label:has(:focus-visible) {
    outline: 2px solid var(--accent);
  }
</style>
