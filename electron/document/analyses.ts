import { isDeepStrictEqual } from 'node:util';
import {
  checkStructure,
  checkTarget,
  checkWeights,
  uncheckedParts,
  worstFirst,
  type Finding,
  type TargetCheck,
} from '../analysis/checks/checks';
import { costOf } from '../analysis/cost/cost';
import { AFTER } from '../analysis/diff/both';
import type { Comparison } from '../analysis/diff/comparison';
import type { Context } from '../contract/api';
import type { Assumptions } from '../contract/assumptions';
import type { Attachment } from '../contract/attachments-api';
import type { CheckOptions } from '../contract/checks-api';
import type { SearchQuery } from '../contract/document-api';
import type { ElementRef } from '../contract/element';
import type { Job } from '../contract/job';
import { FLOAT16, type Target } from '../contract/targets';
import { convert } from '../export/models';
import { Hierarchy } from '../hierarchy/hierarchy';
import { atFunction } from '../model/entry-points';
import { mapJobs, waitFor, subJob } from '../model/job';
import { memoizeLatest, memoizeJob } from '../model/memoize';
import type { Model } from '../model/model';
import type { Conflict, InferredTypes, Typing } from '../model/typing';
import { inferTypes } from '../semantics/shapes/infer';
import { readAttachment, type Loaded } from './attachments';
import { changeMeasures, errorMeasures, type Changes } from './changes';
import { Edits } from './edits';
import { find } from './find';
import type { Checked } from './findings';
import { costMeasures } from './measures/cost';
import { Measures, type MeasureSet } from './measures/measures';
import { precisionMeasures } from './measures/precision';
import { targetMeasures } from './measures/targets';
import type { FileFacts } from './open/read';
import { conversionMeasures } from './outputs/conversion';
import { Paths } from './paths';
import type { Named } from './run/perform';
import { Runs } from './run/runs';
import type { RunView } from './run/view';
import { inferredTypesOf } from './types';
import { Tensors } from './weights/tensors';

/** More attached files than this are read again when the context changes. */
const MAX_ATTACHMENTS = 32;
const MAX_TARGETS = 4;

/** The results of one context's analyses. One that the context leaves out is empty. */
export interface Results {
  /** With the debug handles that are attached. */
  readonly paths: Paths;
  readonly inferred: InferredTypes;
  readonly typing?: Typing;
  readonly conflicts: readonly Conflict[];
  readonly findings: readonly Finding[];
  readonly measures: Measures;
  readonly attachments: readonly Loaded[];
  readonly comparison?: Comparison;
  readonly run?: RunView;
  readonly search: (query: SearchQuery) => readonly ElementRef[];
  readonly doubtAbout: (query: SearchQuery) => string | undefined;
}

/** The analyses of a model beyond its structure: each a memoised job of its options. */
export class Analyses {
  readonly inference = memoizeJob((sizes: Assumptions) => inferTypes(this.modelFor(sizes), sizes));
  readonly subjectInference = memoizeJob((sizes: Assumptions) =>
    this.changes ? inferTypes(this.subject.model, sizes) : this.inference(sizes),
  );
  readonly inferredTypes = memoizeJob((sizes: Assumptions) =>
    inferredTypesOf(this.model, this.inference(sizes)),
  );
  readonly checks = memoizeJob((options: CheckOptions) => this.check(options));
  readonly cost = memoizeJob((given: Assumptions) =>
    // Cost fills in the open sizes. It shares only the inference that the others ask for.
    costOf(this.modelFor(given), given, (sizes) =>
      isDeepStrictEqual({ ...given, ...sizes }, given)
        ? this.inference(given)
        : inferTypes(this.modelFor(given), sizes),
    ),
  );
  readonly conversion = memoizeJob((opset: number, anySize: boolean) =>
    waitFor(convert(this.model, { opset, anySize })),
  );
  readonly attachment = memoizeJob(
    (attachment: Attachment) => this.read(attachment),
    MAX_ATTACHMENTS,
  );

  /** What is run or cut: in a comparison the later model, whose elements keep their ids. */
  readonly subject: Named;
  readonly hierarchy: Hierarchy;
  readonly paths: Paths;
  readonly tensors: Tensors;
  readonly edits: Edits;
  readonly runs: Runs;

  private readonly structureFindings = memoizeJob((sizes: Assumptions, list?: Attachment) =>
    this.checkStructure(sizes, list),
  );
  private readonly weightFindings = memoizeJob(() => checkWeights(this.model));
  private readonly targetFindings = memoizeJob(
    (target: Target, sizes: Assumptions, readsWeights: boolean) =>
      this.checkTarget(target, sizes, readsWeights),
    MAX_TARGETS,
  );

  constructor(
    readonly model: Model,
    readonly file: FileFacts,
    readonly changes?: Changes,
  ) {
    this.subject = changes
      ? { name: changes.names[AFTER], model: changes.structure.models[AFTER] }
      : { name: file.name, model };
    this.hierarchy = Hierarchy.of(model);
    this.paths = new Paths(this.hierarchy);
    this.edits = new Edits(model);
    this.tensors = new Tensors(model);
    this.runs = new Runs(this.hierarchy, this.subject, changes);
  }

  /** The model with the function that the sizes are for as its main graph. */
  modelFor(sizes: Assumptions): Model {
    return atFunction(this.model, sizes.function);
  }

  *resultsOf({ types, checks, cost, conversion, ...context }: Context): Job<Results> {
    const { changes } = this;
    const sets: MeasureSet[] = [];
    const comparison = changes && (yield* changes.comparison(context.changes));
    if (comparison)
      sets.push(
        changeMeasures(comparison, changes.merger()),
        ...errorMeasures(comparison, changes.merger()),
      );
    if (cost) sets.push(costMeasures(yield* this.cost(cost), cost));
    if (conversion) {
      const { opset, anySize } = conversion;
      sets.push(conversionMeasures(yield* this.conversion(opset, anySize), opset));
    }
    if (types && !changes) sets.push(precisionMeasures(this.model, yield* this.inference(types)));
    const checked = checks && (yield* this.checks(checks));
    sets.push(targetMeasures(this.model, checked?.targets ?? []));
    const run = context.run && (yield* this.runs.of(context.run));
    if (run) sets.push(run.measures);
    const attachments: Loaded[] = [];
    for (const attachment of context.attachments ?? []) {
      const loaded = yield* this.attachment(attachment);
      if (loaded) attachments.push(loaded);
    }
    sets.push(...attachments.flatMap(({ measures }) => measures ?? []));

    const inferred = types ? yield* this.inferredTypes(types) : [];
    const inference = types && (yield* this.inference(types));
    const paths = attachments.findLast((each) => each.paths)?.paths ?? this.paths;
    const found = memoizeLatest((query: SearchQuery) => find(paths, query, inferred));
    return {
      paths,
      inferred,
      typing: inference,
      conflicts: inference?.conflicts ?? [],
      findings: checked?.findings ?? [],
      measures: new Measures(this.hierarchy, sets),
      attachments,
      comparison,
      run,
      search: (query) => found(query).elements,
      doubtAbout: (query) => found(query).doubt,
    };
  }

  private *read(attachment: Attachment): Job<Loaded | null> {
    const handles = attachment.handles && (yield* this.attachment(attachment.handles));
    return yield* readAttachment(attachment, handles?.paths ?? this.paths);
  }

  private *check(options: CheckOptions): Job<Checked> {
    const { assumptions, supported, readsWeights = false } = options;
    const [first, second] = readsWeights ? [0.2, options.targets?.length ? 0.6 : 1] : [0.8, 0.8];
    const structure = yield* subJob(this.structureFindings(assumptions, supported), 0, first);
    const inWeights = readsWeights ? yield* subJob(this.weightFindings(), first, second) : [];
    const forEach = mapJobs(
      [...new Set(options.targets)],
      () => 1,
      (target) => this.targetFindings(target, assumptions, readsWeights && target === FLOAT16),
    );
    const targets = yield* subJob(forEach, second, 1);
    const parts = [...targets, structure];
    return {
      findings: worstFirst([...parts.flatMap(({ findings }) => findings), ...inWeights]),
      unchecked: parts.flatMap(({ unchecked }) => unchecked),
      targets,
    };
  }

  private *checkTarget(
    target: Target,
    sizes: Assumptions,
    readsWeights: boolean,
  ): Job<TargetCheck> {
    const typing = yield* subJob(this.inference(sizes), 0, 0);
    return yield* checkTarget(this.model, typing, target, readsWeights);
  }

  private *checkStructure(sizes: Assumptions, list?: Attachment): Job<Checked> {
    const { model } = this;
    const supported = list && (yield* this.attachment(list))?.supported;
    const inference = yield* subJob(this.inference(sizes), 0, 0.5);
    const findings = yield* subJob(checkStructure(model, inference, supported), 0.5, 0.9);
    return { findings, unchecked: yield* subJob(uncheckedParts(model, inference), 0.9, 1) };
  }
}
