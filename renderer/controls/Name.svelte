<!-- A name on one line. Paths and numbered names differ at their ends, so their starts give way. -->
<script lang="ts">
  const { text }: { text: string } = $props();

  /** A stride, as in `Conv 3×3 /2`, makes no path. */
  const PATH = /\S\/|^\/| \/\D/;
  const NUMBER_NEAR_THE_END = /[._]\d+(–\d+|[._]\D.{0,9})?$/;
  /** A suffix that all of a file's names end in, such as `/VARIABLE_VALUE` or `_cast_fp16`. */
  const FIXED_END = /(\/[A-Z]+_[A-Z]+|_(fp|u?int)\d+)$/;

  const keepsEnd = $derived(
    (PATH.test(text) || NUMBER_NEAR_THE_END.test(text)) && !FIXED_END.test(text),
  );
</script>

<span class="ellipsis" dir={keepsEnd ? 'rtl' : 'ltr'}>
  <bdi dir="ltr">{text}</bdi>
</span>
