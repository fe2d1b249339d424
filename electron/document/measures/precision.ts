import type { Categories } from '../../analysis/measure';
import { isConstant } from '../../analysis/operator-counts';
import { PRECISION } from '../../contract/measures-api';
import type { ElementType } from '../../model/element-type';
import { leafCount, type LeafId } from '../../model/leaves';
import { lazily } from '../../model/memoize';
import { NONE, type Model } from '../../model/model';
import type { Typing } from '../../model/typing';
import { tensorIn } from '../../model/value-type';
import type { MeasureSet } from './measures';

/** These come first, so that they have the same colours in most models. */
const USUAL_ORDER: readonly ElementType[] = ['float16', 'float32'];

/** Each operation by the element type that it gives. It is worked out once it is looked at. */
export function precisionMeasures(model: Model, typing: Typing): MeasureSet {
  const classified = lazily(() => classify(model, typing));
  const precision: Categories = {
    kind: 'categories',
    title: 'Precision',
    note: model.isWeightsOnly ? undefined : 'By each operation’s first result.',
    get names() {
      return classified().names;
    },
    get byLeaf() {
      return classified().byLeaf;
    },
  };
  return { title: 'Types', measures: { [PRECISION]: precision }, isOnlyForColours: true };
}

function classify(model: Model, typing: Typing): Pick<Categories, 'names' | 'byLeaf'> {
  function typeOf(leaf: LeafId): ElementType | undefined {
    if (model.isWeightsOnly) return model.values[leaf].layout?.elementType;
    const operation = model.operations[leaf];
    const [result = NONE] = operation.outputs;
    if (result === NONE || isConstant(operation)) return undefined;
    return tensorIn(typing.typeOf(result))?.elementType;
  }
  const types = Array.from({ length: leafCount(model) }, (_, leaf) => typeOf(leaf));
  const present = new Set(types);
  const names = [...new Set([...USUAL_ORDER, ...present])].flatMap((type) =>
    type && present.has(type) ? type : [],
  );
  return { names, byLeaf: Int32Array.from(types, (type) => (type ? names.indexOf(type) : -1)) };
}
