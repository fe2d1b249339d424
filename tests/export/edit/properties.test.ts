// Random edits of random graphs, held against a plain description of the graph that is edited alike.
import fc from 'fast-check';
import { expect, test } from 'vitest';
import { Document } from '../../../electron/document/document';
import { finish } from '../../../electron/model/job';
import { findingsOf } from '../../support/checks';
import {
  coreMlBytes,
  features,
  networkOf,
  op,
  program,
  tensorType,
  wired,
} from '../../support/coreml';
import { addOutput, editedCopy, metadata, removeOutput, rename, resize } from '../../support/edits';
import { onnxBytes } from '../../support/onnx';
import { scratchFile } from '../../support/scratch';

const UNARY = ['Sin', 'Cos', 'Tanh', 'Erf'];

const graphs = fc
  .array(fc.tuple(fc.nat(UNARY.length + 1), fc.nat(), fc.nat()), { minLength: 4, maxLength: 10 })
  .map((choices) => {
    const values = ['x0', 'x1'];
    const nodes = choices.map(([kind, a, b], i) => {
      const reads = [a, b]
        .slice(0, kind < UNARY.length ? 1 : 2)
        .map((n) => values[n % values.length]);
      values.push(`v${i}`);
      return { name: `n${i}`, operator: UNARY[kind] ?? 'Add', reads, result: `v${i}` };
    });
    const read = nodes.flatMap(({ reads }) => reads);
    const inputs = ['x0', 'x1'].filter((name) => read.includes(name));
    const outputs = values.slice(2).filter((name) => !read.includes(name));
    return { inputs, nodes, outputs, entries: {}, batch: 1 };
  });

/** Once `x0` has gone, only the readers tell which input was renamed. */
const TWINS = {
  inputs: ['x0', 'x1'],
  nodes: [0, 1, 2, 3].map((i) => ({
    name: `n${i}`,
    operator: 'Sin',
    reads: [`x${i % 2}`],
    result: `v${i}`,
  })),
  outputs: ['v0', 'v1', 'v2', 'v3'],
  entries: {},
  batch: 1,
};

const entriesOf = ({ entries }) => Object.entries(entries).map(([key, value]) => ({ key, value }));
const described = (graph) => ({
  ...features(graph.inputs, graph.outputs),
  metadata: { userDefined: entriesOf(graph) },
});

const FORMATS = {
  ONNX({ inputs, nodes, outputs, batch, ...graph }) {
    const typed = (names) => names.map((name) => `${name}: float32[${batch}, 4]`).join(', ');
    const lines = nodes.map((n) => `${n.name}: ${n.result} = ${n.operator}(${n.reads})`);
    const text = [`input ${typed(inputs)}`, ...lines, `output ${typed(outputs)}`].join('\n');
    return scratchFile(
      'm.onnx',
      onnxBytes(text, (model) => (model.metadataProps = entriesOf(graph))),
    );
  },
  'a Core ML network'(graph) {
    const layers = graph.nodes.map(({ name, operator, reads, result }) => {
      const type = operator === 'Add' ? 'addBroadcastable' : operator.toLowerCase();
      return { ...wired(`${reads.join(' ')} -> ${result}`, { [type]: {} }), name };
    });
    const model = { ...networkOf([], layers), description: described(graph) };
    return scratchFile('m.mlmodel', coreMlBytes(model));
  },
  'an ML Program'(graph) {
    const operations = graph.nodes.map(({ operator, reads: [x, y], result }) =>
      op(result, operator.toLowerCase(), y ? { x, y } : { x }),
    );
    const model = program(operations, described(graph));
    const [{ value: main }] = model.mlProgram.functions;
    main.inputs = graph.inputs.map((name) => ({ name, type: tensorType() }));
    main.blockSpecializations[0].value.outputs = graph.outputs;
    return scratchFile('m.mlmodel', coreMlBytes(model));
  },
};

/** The edit that a choice stands for and the graph after it, or nothing if there is no such edit. */
function step(graph, [kind, choice], index: number, canResize: boolean) {
  const { inputs, nodes, outputs } = graph;
  const pick = (names: string[]) => names[choice % names.length];
  const inner = nodes.map(({ result }) => result).filter((name) => !outputs.includes(name));
  if (kind === 0) {
    const [from, to] = [pick([...inputs, ...outputs]), `renamed${index}`];
    return [rename(from, to), JSON.parse(JSON.stringify(graph).replaceAll(`"${from}"`, `"${to}"`))];
  }
  if (kind === 1 && inner.length > 0) {
    return [addOutput(pick(inner)), { ...graph, outputs: [...outputs, pick(inner)] }];
  }
  if (kind === 2 && outputs.length > 1) {
    const kept = outputs.filter((name) => name !== pick(outputs));
    const needed = new Set(kept);
    for (const { reads, result } of nodes.toReversed())
      if (needed.has(result)) for (const name of reads) needed.add(name);
    const rest = {
      inputs: inputs.filter((name) => needed.has(name)),
      nodes: nodes.filter(({ result }) => needed.has(result)),
    };
    return [removeOutput(pick(outputs)), { ...graph, ...rest, outputs: kept }];
  }
  if (kind === 3 && canResize) {
    const batch = pick(['batch', '2', '5']);
    return [
      resize(Object.fromEntries(inputs.map((name) => [name, `${batch},4`]))),
      { ...graph, batch },
    ];
  }
  const [key, value] = [pick(['labels', 'mean']), `value${index}`];
  return [metadata(key, value), { ...graph, entries: { ...graph.entries, [key]: value } }];
}

async function diff(...files: [string, string]) {
  const { api } = await Document.compare(files);
  const options = { tolerance: 0, readsWeights: true };
  return JSON.parse(finish(api.changes.describe('json', options, Infinity)).text);
}

test.each(Object.entries(FORMATS))(
  'edits of %s pass the checks and are all that differs',
  (format, fileOf) => {
    const choices = fc.array(fc.tuple(fc.nat(4), fc.nat()), { minLength: 1, maxLength: 5 });
    const property = fc.asyncProperty(graphs, choices, async (before, chosen) => {
      let after = before;
      const edits = chosen.map((choice, index) => {
        const [edit, graph] = step(after, choice, index, format === 'ONNX');
        after = graph;
        return edit;
      });
      const original = fileOf(before);
      const copy = await editedCopy(original, edits);
      expect(findingsOf(await Document.open(copy))).toEqual([]);
      expect(await diff(fileOf(after), copy)).toMatchObject({ same: true, renamed: [] });

      const { summary, removed, ...rest } = await diff(original, copy);
      const sideOf = (section: string, side: 'a' | 'b') =>
        summary
          .filter((row) => row.section === section && row[side] !== null && row.label !== 'Order')
          .map(({ label }) => label.split(' → ').at(side === 'a' ? 0 : -1))
          .sort();
      for (const [side, graph] of [
        ['a', before],
        ['b', after],
      ] as const) {
        expect(sideOf('Inputs', side)).toEqual(graph.inputs.toSorted());
        expect(sideOf('Outputs', side)).toEqual(graph.outputs.toSorted());
        expect(sideOf('Metadata', side)).toEqual(Object.keys(graph.entries).sort());
      }
      expect(removed).toHaveLength(before.nodes.length - after.nodes.length);
      expect(rest).toMatchObject({ added: [], attributes: [], rewired: [], weights: [] });
    });
    return fc.assert(property, {
      seed: 21,
      numRuns: 25,
      examples: [
        [
          TWINS,
          [
            [2, 0],
            [2, 1],
            [0, 0],
          ],
        ],
      ],
    });
  },
);
