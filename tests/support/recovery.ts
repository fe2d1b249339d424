import { isOpaque } from '../../electron/analysis/cost/parameters';
import { NO_ASSUMPTIONS } from '../../electron/contract/assumptions';
import { changed, storeRows } from '../../electron/model/copy';
import { finish } from '../../electron/model/job';
import { inferTypes } from '../../electron/semantics/shapes/infer';

/**
 * The model as it would be if it stored shapes only for weights, the inputs of entry points and the
 * results of delegates that cannot be opened.
 */
export function withoutShapes(model) {
  const isCalled = (graph) =>
    model.graphs[graph].owner >= 0 || model.operations.some(({ callee }) => callee === graph);
  const others = model.graphs.filter(({ id, entryName }) => id !== model.mainGraph && !entryName);
  const inner = new Set(others.map(({ id }) => id).filter(isCalled));
  const isHidden = ({ tensor, origin, graph, type, producer }) =>
    !tensor &&
    type?.kind === 'tensor' &&
    !(producer >= 0 && isOpaque(model.operations[producer])) &&
    (origin === 'input' ? inner.has(graph) : model.operations[producer]?.inputs.length > 0);
  const values = model.values.map((value) =>
    isHidden(value) ? changed(value, { type: { ...value.type, shape: undefined } }) : value,
  );
  return { ...model, ...storeRows(model.operations, values) };
}

/**
 * Hides a model's shapes and infers them. A shape is recovered if its rank and every size that the
 * file states are, and contradicted if one of them comes out otherwise. Hints may be
 * stale, and count only if that is asked for.
 */
export function recovery(model, { withHints = false } = {}) {
  const bare = withoutShapes(model);
  const { typeOf } = finish(inferTypes(bare, NO_ASSUMPTIONS));
  const outcome = { recovered: [], missed: [], contradicted: [] };
  for (const value of model.values) {
    const stored = value.type?.kind === 'tensor' ? value.type.shape : undefined;
    if (!stored || value.origin !== 'result' || bare.values[value.id].type.shape) continue;
    if (value.type.isHint && !withHints) continue;
    const shape = typeOf(value.id)?.shape;
    const stated = stored.flatMap((size, axis) =>
      Number.isInteger(size) ? [[size, shape?.[axis]]] : [],
    );
    const differs = stated.some(([size, ours]) => Number.isInteger(ours) && ours !== size);
    if (shape && (shape.length !== stored.length || differs)) outcome.contradicted.push(value);
    else if (shape && stated.every(([size, ours]) => ours === size)) outcome.recovered.push(value);
    else outcome.missed.push(value);
  }
  return outcome;
}
