// The .npy and .npz files that hold a run's inputs, or a dump.
import path from 'node:path';
import { matchDump } from '../../analysis/run/dump';
import { findInput, inputsOf, noSuchInput, type RunInput } from '../../analysis/run/inputs';
import type { ArraysRole, InputFile } from '../../contract/run-api';
import { counted } from '../../contract/wording';
import { canBeRun } from '../../export/models';
import { LONE_ARRAY, readArrays } from '../../formats/numpy/read';
import { FileSource } from '../../io/file-source';
import { InputError, unlessRefused } from '../../io/input-error';
import { localPath } from '../../io/paths';
import type { Model, Value, ValueId } from '../../model/model';
import type { Tensor } from '../../model/tensor/tensor';

/** What `numpy.savez` calls the arrays that it is given without names. */
const UNNAMED = /^arr_(\d+)$/;

interface Arrays {
  readonly tensors: readonly Tensor[];
  /** The file is one array, which has taken the file's name. */
  readonly isLone: boolean;
}

export function arraysIn(file: string): Arrays {
  const { base, name } = path.parse(file);
  const tensors = unlessRefused(
    () => readArrays(new FileSource(localPath(file)), base),
    ({ message }) => {
      throw new InputError(`${base} cannot be read: ${message}`);
    },
  );
  const isLone = tensors.length === 1 && tensors[0].name === LONE_ARRAY;
  return { tensors: isLone ? [{ ...tensors[0], name }] : tensors, isLone };
}

/** The files' arrays, by the inputs that they are for. A later file takes an earlier one's place. */
export function readInputs(model: Model, files: readonly InputFile[]): Map<ValueId, RunInput> {
  const given = new Map<ValueId, RunInput>();
  for (const { file, input: chosen } of files) {
    const [{ tensors, isLone }, source] = [arraysIn(file), path.basename(file)];
    if (chosen !== undefined && tensors.length !== 1) {
      const found = counted(tensors.length, 'array');
      throw new InputError(`“${chosen}” takes one array, but ${source} has ${found}`);
    }
    for (const tensor of tensors) {
      const input =
        chosen === undefined ? inputFor(model, tensor, isLone) : findInput(model, chosen);
      if (!input) throw noSuchInput(model, chosen ?? tensor.name, source);
      given.set(input.id, { tensor, source, isGenerated: false });
    }
  }
  return given;
}

/** A file that has an inner value of the model is a dump, even if it has the inputs too. */
export function roleOf(model: Model, file: string): ArraysRole | null {
  const { tensors, isLone } = arraysIn(file);
  const matched = [...matchDump(model, tensors).tensors.keys()];
  if (matched.some((id) => model.values[id].origin === 'result')) return 'dump';
  const hasInputs = tensors.some((tensor) => inputFor(model, tensor, isLone));
  return canBeRun(model) && hasInputs ? 'inputs' : null;
}

function inputFor(model: Model, { name }: Tensor, isLone: boolean): Value | undefined {
  const inputs = inputsOf(model);
  const position = isLone && inputs.length === 1 ? 0 : Number(UNNAMED.exec(name)?.[1]);
  return findInput(model, name) ?? inputs[position];
}
