import type { Comparison } from '../analysis/diff/comparison';
import type { Subject } from '../contract/document-api';
import type { ElementRef } from '../contract/element';
import type { Job } from '../contract/job';
import type {
  BurnSpelling,
  ConversionReport,
  CutPreview,
  OutputsApi,
} from '../contract/outputs-api';
import type { ConversionChoices, CutRequest, PictureRequest, Saving } from '../contract/saving';
import type { Diagram } from '../diagram/diagram';
import { changesAsCsv } from '../export/changes';
import { writeCsv } from '../export/csv';
import { writeOutput } from '../export/files/write-output';
import { convert, loadCutter } from '../export/models';
import { writeNpy } from '../export/npy';
import { OPSETS } from '../export/paddle-to-onnx/conversion';
import { inMemory, pictureWriter } from '../export/picture/writer';
import { modelNameOf, rustFor } from '../export/signatures/elements';
import { cppHeader, namesOfModel } from '../export/signatures/header';
import type { CutOut } from '../export/subgraph/part';
import { textWriter, type Fill } from '../io/write';
import { finish, partOf } from '../model/job';
import type { Answers } from './answers';
import { holdsModel } from './open/holds-model';
import type { FileFacts } from './panels/inspector/details';
import type { Paths } from './paths';
import { conversionMeasures, conversionReport } from './products/conversion';
import { Cuts, previewOf } from './products/cuts';
import { listed, listingAsCsv, listingAsNames, type Listed } from './products/listing';
import type { Subjects } from './subjects';

type CutSaving = Extract<Saving, { what: 'cut' }>;

/** What is made from a model, for a file or for the clipboard. */
export class Outputs {
  readonly topic: OutputsApi = {
    picture: async (request) => inMemory(await this.pictureWriter(request, true)),
    names: (subject) => listingAsNames(this.listingOf(subject)),
    rust: (element, spelling) => this.rust(element, spelling),
    previewCut: async (request, isAnonymous) =>
      this.previewCut(await loadCutter(this.paths.hierarchy.model), request, isAnonymous),
    judgeConversion: (choices) => this.judgeConversion(choices),
  };

  private readonly cuts: Cuts;

  constructor(
    private readonly diagram: Diagram,
    private readonly paths: Paths,
    private readonly subjects: Subjects,
    private readonly answers: Answers,
    private readonly file: FileFacts,
    private readonly comparison: Comparison | undefined,
  ) {
    this.cuts = new Cuts(diagram.hierarchy, paths);
  }

  /** The job throws an `InputError` that names the file and the cause. */
  async save(saving: Saving, target: string, draftId?: string): Promise<Job<void>> {
    if (saving.what === 'cut')
      return this.saveCut(await loadCutter(this.paths.hierarchy.model), saving, target, draftId);
    if (saving.what === 'conversion') {
      const { files } = await convert(this.paths.hierarchy.model, saving);
      return writeOutput(target, { modelFiles: files }, draftId);
    }
    return writeOutput(target, { fill: await this.writerOf(saving), isModel: holdsModel }, draftId);
  }

  async writerOf(saving: Exclude<Saving, { kind: 'onnx' }>): Promise<Fill> {
    switch (saving.what) {
      case 'picture':
        return this.pictureWriter(saving, false);
      case 'changes':
        if (!this.comparison) throw new Error('No models are compared');
        return textWriter(changesAsCsv(this.comparison));
      case 'listing':
        return textWriter(listingAsCsv(this.listingOf(saving.subject)));
      case 'header': {
        const { model } = this.paths.hierarchy;
        return textWriter(cppHeader([namesOfModel(modelNameOf(this.file.name), model)]));
      }
      case 'tensor': {
        const tensor = this.answers.tensors.get(saving.tensor);
        return (write) =>
          saving.kind === 'npy' ? writeNpy(tensor, write) : writeCsv(tensor, saving.slice, write);
      }
    }
  }

  private listingOf(subject: Subject): Listed[] {
    return this.subjects.elementsOf(subject).map((element) => listed(this.paths, element));
  }

  private *rust(element: ElementRef, spelling: BurnSpelling): Job<string> {
    const typing = yield* this.answers.types.current();
    return rustFor(this.paths.hierarchy, typing, element, spelling).signature;
  }

  private *previewCut(cut: CutOut, request: CutRequest, isAnonymous: boolean): Job<CutPreview> {
    const part = yield* this.cuts.plan(request);
    // Whatever would refuse the saving refuses it now, before a file is chosen.
    const { kept } = cut(part, isAnonymous, '');
    return { ...previewOf(part), kept };
  }

  private *saveCut(
    cut: CutOut,
    { request, isAnonymous }: CutSaving,
    target: string,
    draftId?: string,
  ): Job<void> {
    const part = yield* partOf(this.cuts.plan(request), 0, 0);
    yield* writeOutput(target, { modelFiles: (name) => cut(part, isAnonymous, name) }, draftId);
  }

  private async judgeConversion(
    choices: ConversionChoices = { opset: OPSETS.usual, anySize: false },
  ): Promise<ConversionReport> {
    const { hierarchy } = this.paths;
    const conversion = await convert(hierarchy.model, choices);
    this.answers.measures.set('conversion', conversionMeasures(conversion, choices.opset));
    return conversionReport(hierarchy, conversion, choices);
  }

  private pictureWriter(request: PictureRequest, isCopy: boolean): Promise<Fill> {
    const { view, colouring } = request;
    const measure = colouring ? this.answers.measures.get(colouring) : undefined;
    return pictureWriter(finish(this.diagram.draw(view, measure)), request, isCopy);
  }
}
