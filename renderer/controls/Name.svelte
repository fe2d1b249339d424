<!-- A name on one line. Paths and numbered names differ at their ends, so their starts give way. -->
<script lang="ts">
  const { text }: { text: string } = $props();

  const PATH = /\S\/|\/\S/;
  const NUMBER_NEAR_THE_END = /[._]\d+([._]\D.{0,9})?$/;
  /** A suffix such as the `/VARIABLE_VALUE` that all of a checkpoint's names end in. */
  const FIXED_END = /\/[A-Z]+_[A-Z]+$/;

  const keepsEnd = $derived(
    (PATH.test(text) && !FIXED_END.test(text)) || NUMBER_NEAR_THE_END.test(text),
  );
</script>

<span class="ellipsis" dir={keepsEnd ? 'rtl' : 'ltr'} title={text}>
  <bdi dir="ltr">{text}</bdi>
</span>
