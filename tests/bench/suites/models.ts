// From a file to its pictures, in the engine and in the real window.
import fs from 'node:fs';
import v8 from 'node:v8';
import { withAllFolds, withGroups } from '../../../electron/contract/picture/view';
import { drawPicture } from '../../support/documents';
import { report, type Results } from '../model-tables';
import { GROWING, WEIGHTED, onDisk, realModels } from '../models';
import type { Bench, Suite } from '../suite';
import { stopwatch } from '../trials';

const { figures, timed } = stopwatch();

async function open(file: string) {
  const { Document } = await timed('start', () => import('../../../electron/document/document'));
  const document = await timed('read', () => Document.open(file));
  // Copying the overview, as sending it does, works out the parts of it that are lazy.
  const firstView = await timed('group', () => document.api.diagram.firstView());
  const { operations } = document.api.model.overview();
  figures.operations = operations;
  return { document, firstView };
}

async function draw(file: string, viewOf) {
  const { document, firstView } = await open(file);
  const picture = await timed('layout', () => drawPicture(document, viewOf(firstView)));
  figures.boxes = picture.boxes.count;
  // A picture is copied twice: out of the worker, and into the window.
  await timed('transfer', () => v8.deserialize(v8.serialize(structuredClone(picture))));
  figures.total = figures.read + figures.group + figures.layout + figures.transfer;
  return picture;
}

const flat = (view) => withGroups(withAllFolds(view, false), false);

async function drawn(file: string, viewOf) {
  await draw(file, viewOf);
  return figures;
}

const cases = {
  first: (file) => drawn(file, (view) => view),
  expanded: (file) => drawn(file, (view) => withAllFolds(view, true)),
  flat: (file) => drawn(file, flat),

  async protobufjs(file) {
    const { onnx } = await import('#generated/onnx.js');
    await timed('total', () => onnx.ModelProto.decode(fs.readFileSync(file)));
    return figures;
  },

  /** The boxes and edges of our flat picture, at the same sizes, for dagre to place. */
  async dagre(file) {
    const { default: dagre } = await import('@dagrejs/dagre');
    const { boxes, edges } = await draw(file, flat);
    const graph = new dagre.graphlib.Graph({ multigraph: true }).setGraph({});
    for (let box = 0; box < boxes.count; box++) {
      graph.setNode(`${box}`, { width: boxes.width[box], height: boxes.height[box] });
    }
    for (let edge = 0; edge < edges.count; edge++) {
      graph.setEdge(`${edges.from[edge]}`, `${edges.to[edge]}`, {}, `${edge}`);
    }
    await timed('layout', () => dagre.layout(graph));
    return figures;
  },
};

/** The fewest boxes on which dagre has run out of time. It is not tried on many more. */
let tooManyForDagre = Infinity;

async function measureAll(bench: Bench, name: string, file: string) {
  const taken = {};
  const take = async (label: string) => (taken[label] = await bench.measure(name, label, file));

  for (const label of ['first', 'expanded', 'flat']) await take(label);
  if (bench.baselines && file.endsWith('.onnx')) await take('protobufjs');
  if (bench.baselines && taken.flat.boxes < 2 * tooManyForDagre) {
    const { failure } = await take('dagre');
    if (failure?.startsWith('over')) tooManyForDagre = Math.min(tooManyForDagre, taken.flat.boxes);
  } else if (bench.baselines) {
    taken.dagre = { failure: 'not tried' };
  }
  if (bench.window) {
    const { expandingAndZooming, inWindow } = await import('../window');
    taken.window = await bench.repeat(name, 'window', () =>
      inWindow(expandingAndZooming, file, bench),
    );
  }
  return taken;
}

export default {
  cases,
  // dagre recurses along a graph's paths, and needs more than Node's usual stack.
  flags: { dagre: ['--stack-size=7000'] },

  async run(bench) {
    const given = bench.files.map(onDisk);
    const subjects = given.length > 0 ? given : [...realModels(), ...GROWING, ...WEIGHTED];
    const results: Results = {};
    for (const { name, file } of subjects) {
      if (bench.wants(name)) results[name] = await measureAll(bench, name, file(bench.folder));
    }
    return report(results);
  },
} satisfies Suite;
