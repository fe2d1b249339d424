<script lang="ts">
  import { SliceTable } from '$contract/tensor-slice';
  import type { Session } from '../session/session.svelte';
  import type { TensorViewState } from './tensor-view-state.svelte';

  const { session, look }: { session: Session; look: TensorViewState } = $props();

  const { tensor, slice } = $derived(look);
</script>

<button
  class="link"
  title="Save the whole tensor"
  onclick={() => session.save({ what: 'tensor', kind: 'npy', tensor, slice }, tensor.name)}
>
  Save .npy
</button>
<button
  class="link"
  title="Save the slice {new SliceTable(tensor.shape, slice)}"
  onclick={() => session.save({ what: 'tensor', kind: 'csv', tensor, slice }, tensor.name)}
>
  Save CSV
</button>
