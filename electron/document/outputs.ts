import type { Comparison } from '../analysis/diff/comparison';
import type { Job } from '../contract/job';
import type { OutputsApi } from '../contract/outputs-api';
import type { PictureRequest, Saving } from '../contract/saving';
import type { Diagram } from '../diagram/diagram';
import { changesAsCsv } from '../export/changes';
import { writeCsv } from '../export/csv';
import { writeNpy } from '../export/npy';
import type { Answers } from './answers';
import type { FileFacts } from './details/details';
import { textWriter, writeOutput } from './output';
import { inMemory, pictureWriter, type Fill } from './pictures';

/** What is made from a model, for a file or for the clipboard. */
export class Outputs {
  readonly topic: OutputsApi = {
    picture: async (request) => inMemory(await this.pictureWriter(request, true)),
  };

  constructor(
    private readonly diagram: Diagram,
    private readonly answers: Answers,
    private readonly file: FileFacts,
    private readonly comparison: Comparison | undefined,
  ) {}

  /** The job throws an `InputError` that names the file and the cause. */
  async save(saving: Saving, target: string): Promise<Job<void>> {
    return writeOutput(target, this.file, await this.writerOf(saving));
  }

  async writerOf(saving: Saving): Promise<Fill> {
    if (saving.what === 'picture') return this.pictureWriter(saving, false);
    if (saving.what === 'changes') {
      if (!this.comparison) throw new Error('No models are compared');
      return textWriter(changesAsCsv(this.comparison));
    }
    const tensor = this.answers.tensors.get(saving.tensor);
    return (write) =>
      saving.kind === 'npy' ? writeNpy(tensor, write) : writeCsv(tensor, saving.slice, write);
  }

  private pictureWriter(request: PictureRequest, isCopy: boolean): Promise<Fill> {
    const { view, colouring } = request;
    const measure = colouring ? this.answers.measures.get(colouring) : undefined;
    return pictureWriter(this.diagram.draw(view, measure), request, isCopy);
  }
}
