import { formatCount } from '../../contract/wording';
import type { ByteSource } from '../../io/byte-source';
import { InputError, type FaultKind } from '../../io/input-error';
import { unreadableTensor, type Tensor, type TensorHeader } from '../../model/tensor/tensor';

export function endsEarly({ size }: ByteSource, needed: number): InputError {
  const sizes = `it has ${formatCount(size)} bytes and needs ${formatCount(needed)}`;
  return new InputError(`it ends early (${sizes}); the download may not have finished`);
}

/** As with a missing file, all the tensors of a type that cannot be read share one warning. */
export function tensorOfUnreadType(header: TensorHeader, fault: string, kind: FaultKind): Tensor {
  return { ...unreadableTensor(header, fault, kind), lacksFile: true };
}
