// One measurement, in a process of its own: `measure.mjs CASE FILE` prints its figures as JSON.
// Each case loads its own code, so that none pays for another's.
import fs from 'node:fs';
import v8 from 'node:v8';
import { withAllFolds, withGroups } from '../../electron/contract/picture/view';

const figures: Record<string, number> = {};

async function timed(stage: string, work) {
  const start = performance.now();
  const result = await work();
  figures[stage] = performance.now() - start;
  return result;
}

async function open(file: string) {
  const { Document } = await timed('start', () => import('../../electron/document/document'));
  const document = await timed('read', () => Document.open(file));
  // Copying the overview, as sending it does, works out the parts of it that are lazy.
  const firstView = await timed('group', () => document.firstView());
  const { operations } = document.overview();
  figures.operations = operations;
  return { document, firstView };
}

async function draw(file: string, viewOf) {
  const { document, firstView } = await open(file);
  const picture = await timed('layout', () => document.draw(viewOf(firstView)));
  figures.boxes = picture.boxes.count;
  // A picture is copied twice: out of the worker, and into the window.
  await timed('transfer', () => v8.deserialize(v8.serialize(structuredClone(picture))));
  figures.total = figures.read + figures.group + figures.layout + figures.transfer;
  return picture;
}

const flat = (view) => withGroups(withAllFolds(view, false), false);

const CASES = {
  first: (file) => draw(file, (view) => view),
  expanded: (file) => draw(file, (view) => withAllFolds(view, true)),
  flat: (file) => draw(file, flat),

  async protobufjs(file) {
    const { onnx } = await import('#generated/onnx.js');
    await timed('total', () => onnx.ModelProto.decode(fs.readFileSync(file)));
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
  },
};

export type Case = keyof typeof CASES;

const [name, file] = process.argv.slice(2);
const idle = process.memoryUsage.rss();
await CASES[name](file);
const memory = process.resourceUsage().maxRSS * 1024 - idle;
console.log(JSON.stringify({ ...figures, memory }));
