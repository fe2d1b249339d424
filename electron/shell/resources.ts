import path from 'node:path';
import { app } from 'electron';
import type { FileEntry } from '../contract/shell-api';

/** Packaged, these lie beside the archive, where they can be read by offset like any file. */
const RESOURCES = app.isPackaged
  ? process.resourcesPath
  : path.join(import.meta.dirname, '../../resources');

export const ICON = path.join(RESOURCES, 'icons/512x512.png');

/** A spare worker warms up on these in turns: between them they use most of the rules for blocks. */
export const WARM_UP_MODELS = ['bert-1k.onnx', 'mixtral-nameless.onnx'].map((name) =>
  path.join(RESOURCES, 'samples', name),
);

export const SAMPLES: readonly FileEntry[] = [
  { name: 'resnet50-narrow.onnx', note: 'Image classifier with residual blocks' },
  { name: 'unet-narrow.onnx', note: 'Segmentation network with long skips' },
  { name: 'bert-1k.onnx', note: 'Transformer encoder of twelve layers' },
  { name: 'mixtral-nameless.onnx', note: 'Mixture of experts, with all names removed' },
  { name: 'transformer.mlpackage', note: 'Core ML decoder with two functions and states' },
  { name: 'control_flow.mlpackage', note: 'Core ML program with nested loops and a branch' },
].map((sample) => ({ ...sample, path: path.join(RESOURCES, 'samples', sample.name) }));
