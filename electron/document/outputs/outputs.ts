import { withoutDefaults } from '../../analysis/types';
import { NO_ASSUMPTIONS } from '../../contract/assumptions';
import type { DiagramApi, HighlightQuery } from '../../contract/document-api';
import type { Job } from '../../contract/job';
import type { OutputsApi, PicturePreview } from '../../contract/outputs-api';
import type { Picture } from '../../contract/picture/picture';
import { withDirection } from '../../contract/picture/view';
import type { PictureRequest, Saving } from '../../contract/saving';
import { changesAsCsv } from '../../export/changes';
import { writeCsv } from '../../export/csv';
import { writeOutput, type Content } from '../../export/files/write-output';
import { loadCutter } from '../../export/models';
import { writeNpy } from '../../export/npy';
import { previewPicture } from '../../export/picture/preview';
import { bestFit } from '../../export/picture/slide';
import { inMemory, pictureWriter } from '../../export/picture/writer';
import { modelNameOf, rustFor } from '../../export/signatures/elements';
import { cppHeader, namesOfModel } from '../../export/signatures/header';
import type { Subgraph, SubgraphFiles } from '../../export/subgraph/subgraph';
import { InputError } from '../../io/input-error';
import { checkLimit } from '../../io/limits';
import { textWriter, type Write, type Fill } from '../../io/write';
import { waitFor, mapJob, subJob } from '../../model/job';
import type { Results, Analyses } from '../analyses';
import type { HighlightFinder } from '../highlights';
import { isReplaceable } from '../open/replaceable';
import { conversionReport } from './conversion';
import { Cuts, previewOf } from './cuts';
import { listed, listingAsCsv, listingAsNames, type Listed } from './listing';
import { inputsWriter, sizesOfRun } from './part-inputs';
import { elementsShownAs } from './shown-names';

type CutChoices = Omit<Extract<Saving, { what: 'cut' }>, 'what' | 'kind'>;

interface PlannedCut {
  readonly part: Subgraph;
  readonly files: (dataName: string) => SubgraphFiles;
}

/** Makes text and files from a model in one context. */
export class Outputs {
  readonly api: OutputsApi = {
    picture: (request) => inMemory((write) => this.drawInto(write, request, true)),
    previewPicture: (request) => this.preview(request),
    names: (highlightQuery) => listingAsNames(this.listingOf(highlightQuery)),
    rust: (element, spelling) =>
      mapJob(this.analyses.inference(withoutDefaults(this.analyses.model, this.sizes)), (typing) =>
        rustFor(this.analyses.hierarchy, typing, element, spelling),
      ),
    modelNames: (name) => namesOfModel(name, this.analyses.model),
    shownAs: (name) => elementsShownAs(this.analyses.hierarchy, name),
    previewCut: (request, isAnonymous, withInputs) =>
      // Whatever would refuse the saving refuses it now, before a file is chosen.
      mapJob(this.plan({ request, isAnonymous, withInputs }), ({ part, files }) => ({
        ...previewOf(part),
        kept: files('').kept,
      })),
    conversion: (choices) =>
      mapJob(this.analyses.conversion(choices.opset, choices.anySize), (conversion) =>
        conversionReport(this.analyses.hierarchy, conversion, choices),
      ),
  };

  constructor(
    private readonly analyses: Analyses,
    private readonly results: Results,
    private readonly diagram: DiagramApi,
    private readonly highlights: HighlightFinder,
    private readonly sizes = NO_ASSUMPTIONS,
  ) {}

  /** Throws an `InputError` that names the file and the cause. */
  *save(saving: Saving, target: string, draftId?: string): Job<void> {
    const content = yield* subJob(this.contentOf(saving), 0, 0);
    const mayReplace = (file: string): boolean => isReplaceable(file, saving.kind);
    yield* writeOutput(target, { ...content, mayReplace }, draftId);
  }

  private *contentOf(saving: Saving): Job<Content> {
    if (saving.what === 'cut') return { modelFiles: (yield* this.plan(saving)).files };
    if (saving.what === 'conversion') {
      return { modelFiles: (yield* this.analyses.conversion(saving.opset, saving.anySize)).files };
    }
    if (saving.what === 'edited') return yield* this.analyses.edits.contentAfter(saving.edits);
    return { fill: this.writerOf(saving) };
  }

  writerOf(saving: Exclude<Saving, { what: 'cut' | 'conversion' | 'edited' }>): Fill {
    const { model, file, tensors } = this.analyses;
    switch (saving.what) {
      case 'picture':
        return (write) => this.drawInto(write, saving, false);
      case 'changes':
        if (!this.results.comparison) throw new Error('No models are compared');
        return textWriter(changesAsCsv(this.results.comparison));
      case 'listing':
        return textWriter(listingAsCsv(this.listingOf(saving.highlightQuery)));
      case 'header':
        return textWriter(cppHeader([namesOfModel(modelNameOf(file.name), model)]));
      case 'tensor':
        return (write) =>
          tensors.read(saving.tensor, this.results.run, (tensor) =>
            saving.kind === 'npy' ? writeNpy(tensor, write) : writeCsv(tensor, saving.slice, write),
          );
    }
  }

  private listingOf(highlightQuery: HighlightQuery): Listed[] {
    const { search, inferred } = this.results;
    const elements = this.highlights.elementsOf(highlightQuery, search);
    checkLimit('listedRows', elements.length);
    return elements.map((element) => listed(this.analyses.paths, element, inferred));
  }

  private *plan({ request, isAnonymous, withInputs }: CutChoices): Job<PlannedCut> {
    const { subject, subjectInference } = this.analyses;
    const { model } = subject;
    checkLimit('cutOperations', model.operations.length);
    const cut = yield* waitFor(loadCutter(model));
    const run = withInputs ? this.results.run?.run : undefined;
    if (withInputs && !run) throw new InputError('the model has not been run');
    if (withInputs && isAnonymous) {
      throw new InputError(
        'an anonymous part has other weights, so the run’s inputs mean nothing to it',
      );
    }

    const { inputs, symbols } = this.sizes;
    const hasSetSizes = Object.keys({ ...inputs, ...symbols }).length > 0;
    const sizes = hasSetSizes && run ? sizesOfRun(run, this.sizes) : this.sizes;
    const cuts = new Cuts(model, this.results.paths);
    const planned = cuts.plan(request, yield* subjectInference(sizes));
    const part = { ...planned, hasSetSizes };
    const fillInputs = run && inputsWriter(part, run);
    return { part, files: (name) => ({ ...cut(part, isAnonymous, name), inputs: fillInputs }) };
  }

  private *pictureFor({ view, colouring, mayRearrange }: PictureRequest): Job<Picture> {
    const own = yield* this.diagram.draw(view, colouring);
    if (!mayRearrange) return own;
    const turned = withDirection(view, view.direction === 'down' ? 'right' : 'down');
    const other = yield* this.diagram.draw(turned, colouring);
    return bestFit(other).width < bestFit(own).width ? other : own;
  }

  private *preview(request: PictureRequest): Job<PicturePreview> {
    return yield* previewPicture(yield* subJob(this.pictureFor(request), 0, 0), request);
  }

  private *drawInto(write: Write, request: PictureRequest, isCopy: boolean): Job<void> {
    const picture = yield* subJob(this.pictureFor(request), 0, 0);
    const fill = yield* waitFor(pictureWriter(picture, request, isCopy));
    yield* fill(write);
  }
}
