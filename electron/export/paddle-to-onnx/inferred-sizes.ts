// The sizes that hold for all the inputs of a converted model, although the program leaves them open.
import { NO_ASSUMPTIONS } from '../../contract/assumptions';
import { changed, storeRows } from '../../model/copy';
import { finish } from '../../model/job';
import type { Model, Value, ValueId } from '../../model/model';
import { tensorIn } from '../../model/value-type';
import { inferTypes } from '../../semantics/shapes/infer';
import { wireFor, type Wire } from './nodes';

export function inferSizes(model: Model, anySize: boolean): (id: ValueId) => Wire['shape'] {
  // Where inference knows no size, a declared one would pass for it.
  function opened(value: Value): Value {
    const { type } = value;
    if (type?.kind !== 'tensor' || value.tensor) return value;
    const shape = type.isHint ? undefined : wireFor(value, anySize).shape;
    return changed(value, { type: { ...type, shape } });
  }
  const bare = { ...model, ...storeRows(model.operations, model.values.map(opened)) };
  const typing = finish(inferTypes(bare, NO_ASSUMPTIONS));
  return (id) =>
    tensorIn(typing.typeOf(id))?.shape?.map((size) => (typeof size === 'number' ? size : null));
}
