import { listFirst, counted } from '../../contract/wording';
import { mapping, type Job } from '../../model/job';
import { NONE, type Model } from '../../model/model';
import type { Typing } from '../../model/typing';
import { isListed } from '../operator-counts';
import { loadingOf } from './loading';

const MAX_NAMES = 3;

/** The parts that the structural rules cannot examine, which no all-clear may cover. */
export function* uncheckedParts(model: Model, typing: Typing): Job<string[]> {
  const operations = model.operations.filter(isListed);
  const parts = [...(yield* loadingOf(model)()).unexamined];
  if (operations.length === 0) return parts;

  const custom = operations.filter(
    ({ operator, callee }) => !operator.hasSchema && callee === NONE,
  );
  if (!model.validate) {
    parts.push('the operators’ attributes and types');
  } else if (custom.length > 0) {
    const names = [...new Set(custom.map(({ operator }) => operator.name))];
    const listed = listFirst(names, MAX_NAMES);
    parts.push(`${counted(custom.length, 'operation')} without a schema (${listed})`);
  }
  const areUnknown = yield* mapping(model.values, ({ id, users }) => {
    if (users.length === 0) return false;
    const type = typing.typeOf(id);
    return !type || (type.kind === 'tensor' && !(type.elementType && type.shape));
  });
  const unknown = areUnknown.filter(Boolean).length;
  if (unknown > 0) parts.push(`${counted(unknown, 'value')} of unknown type or rank`);
  return parts;
}
