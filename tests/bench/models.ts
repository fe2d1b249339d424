import fs from 'node:fs';
import path from 'node:path';
import { formatCount } from '../../electron/contract/wording';
import { heavyOnnx, writeSparse } from '../support/heavy-onnx';
import { OPERATIONS_A_LAYER, transformerOnnx } from './transformer';

export interface Subject {
  name: string;
  /** Gives its path, after making it in this folder if it is generated. */
  file(folder: string): string;
}

export const GROWING = [5000, 50_000, 500_000].map((operations) =>
  generated(`${formatCount(operations)} operations`, (file) =>
    fs.writeFileSync(file, transformerOnnx(operations / OPERATIONS_A_LAYER)),
  ),
);

/** One graph of 300 weights, which are holes in the file. */
export const WEIGHTED = Object.entries({ '3 MB': 10_000, '3 GB': 10_000_000 }).map(([size, each]) =>
  generated(`${size} of weights`, (file) => writeSparse(file, heavyOnnx(300, each))),
);

/** The corpus where it lies beside the repository, or else the samples; the smallest first. */
export function realModels() {
  const folder = ['../shared/models/onnx-large', 'resources/samples'].find(fs.existsSync);
  return fs
    .readdirSync(folder)
    .filter((name) => name.endsWith('.onnx'))
    .map((name) => path.resolve(folder, name))
    .sort((a, b) => fs.statSync(a).size - fs.statSync(b).size)
    .map(onDisk);
}

export function onDisk(file: string): Subject {
  return { name: path.basename(file), file: () => file };
}

export function generated(
  name: string,
  write: (file: string) => void,
  extension = 'onnx',
): Subject {
  return {
    name,
    file(folder) {
      const file = path.join(folder, `${name}.${extension}`);
      write(file);
      return file;
    },
  };
}
