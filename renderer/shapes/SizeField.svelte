<!-- Takes one size or a whole shape, on Enter or on leaving. Empty means as the file has it. -->
<script lang="ts">
  interface Props {
    label: string;
    placeholder: string;
    sizes: readonly number[] | undefined;
    isShape?: boolean;
    onchange(sizes: number[] | undefined): void;
  }

  const { label, placeholder, sizes, isShape, onchange }: Props = $props();

  const ONE_SIZE = /^\d{1,15}$/;

  function take(field: HTMLInputElement): void {
    const parts = field.value.split(/[\s,x×*[\]()]+/).filter(Boolean);
    const isValid = parts.every((part) => ONE_SIZE.test(part)) && (isShape || parts.length < 2);
    const advice = isShape ? 'Give whole numbers, as in 1, 3, 224, 224.' : 'Give a whole number.';
    field.setCustomValidity(isValid ? '' : advice);
    if (field.reportValidity()) onchange(parts.length > 0 ? parts.map(Number) : undefined);
  }
</script>

<input
  class="field compact"
  aria-label={label}
  title={isShape ? placeholder : undefined}
  {placeholder}
  value={sizes?.join('×') ?? ''}
  oninput={(event) => event.currentTarget.setCustomValidity('')}
  onchange={(event) => take(event.currentTarget)}
/>

<style>
  .field {
    padding: 0 7px;
    font: 11.5px var(--mono);
  }

  .field:invalid {
    border-color: var(--warning);
    outline-color: var(--warning);
  }
</style>
