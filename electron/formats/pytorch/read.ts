import type { Model } from '../../model/model';
import type { ModelInput } from '../format';
import { readCheckpoint } from './checkpoint';
import { layoutOf } from './format';

/** A checkpoint needs no table of operators, so the readers of graphs are loaded apart. */
export async function readPyTorch(input: ModelInput): Promise<Model> {
  const layout = input.archive && layoutOf(input.archive);
  switch (layout?.kind) {
    case 'exported':
      return (await import('./exported/read')).readExported(input, layout);
    case 'script':
      return (await import('./script/read')).readScript(input, layout);
    default:
      return readCheckpoint(input);
  }
}
