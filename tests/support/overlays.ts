// Small profiles, and overlays read from memory.
import { readOverlay } from '../../electron/analysis/overlays/overlay';
import { Hierarchy } from '../../electron/hierarchy/hierarchy';
import { bufferSource } from '../../electron/io/byte-source';
import { finish } from '../../electron/model/job';
import { operationLabel } from '../../electron/model/model';

/** One execution of a kernel. Its time includes that of the kernels `inside` it. */
export const kernel = (name: string, operator: string, microseconds: number, more = {}) => ({
  name,
  operator,
  microseconds,
  provider: 'CPU',
  index: 99,
  inside: [],
  ...more,
});

/**
 * A profile as ONNX Runtime writes it: an event on each line, in the order in which they end.
 * `kernels` may be a function of the run's number.
 */
export function profileText(kernels, runs = 1) {
  const events = [];
  const add = (cat, name, ts, dur, args = {}) =>
    events.push({ cat, pid: 1, tid: 1, dur, ts, ph: 'X', name, args });
  function execute(list, start) {
    let now = start;
    for (const { name, operator, microseconds, provider, index, inside } of list) {
      execute(inside, now + 1);
      add('Node', `${name}_kernel_time`, now, microseconds, {
        op_name: operator,
        provider: `${provider}ExecutionProvider`,
        node_index: String(index),
      });
      now += microseconds;
    }
    return now;
  }

  add('Session', 'session_initialization', 0, 10);
  for (let run = 0, start = 10; run < runs; run++) {
    const end = execute(Array.isArray(kernels) ? kernels : kernels(run), start);
    add('Session', 'model_run', start, end - start);
    start = end;
  }
  return `[\n${events.map((event) => JSON.stringify(event)).join(',\n')}\n]\n`;
}

/** Content that is neither text nor bytes is written as JSON. */
export function overlayOf(model, content, fileName = 'dropped', decimalMark = undefined) {
  const isRaw = typeof content === 'string' || Buffer.isBuffer(content);
  const file = bufferSource(Buffer.from(isRaw ? content : JSON.stringify(content)));
  return finish(readOverlay(file, fileName, Hierarchy.of(model), { decimalMark }));
}

/** What a measure says of each operation that it covers, by the operation's name. */
export function painted(model, overlay, title = overlay.measures[0].title) {
  const measure = overlay.measures.find((each) => each.title === title);
  const entries = model.operations.map((operation) => {
    const figure = measure.byLeaf[operation.id];
    return [operationLabel(operation), measure.kind === 'amounts' ? figure : measure.names[figure]];
  });
  return Object.fromEntries(entries.filter(([, figure]) => figure));
}
