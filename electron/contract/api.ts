// The one API of an open model, for the window and for the command line.
import type { Assumptions } from './assumptions';
import type { Attachment, AttachmentsApi } from './attachments-api';
import type { ChangeOptions, ChangesApi } from './changes-api';
import type { CheckOptions, ChecksApi } from './checks-api';
import type { DiagramApi, InspectorApi, ModelApi, TreeApi } from './document-api';
import type { EditsApi } from './edits-api';
import type { MeasuresApi } from './measures-api';
import type { OutputsApi } from './outputs-api';
import type { ReportsApi } from './reports-api';
import type { RunApi, RunRequest } from './run-api';
import type { ConversionChoices } from './saving';
import type { TypesApi } from './types-api';
import type { WeightsApi } from './weights-api';

/**
 * The analyses that answers take in, each with its options. An answer depends on the model, its
 * arguments and this, and never on what was asked before. It waits for no analysis that is left out.
 */
export interface Context {
  readonly attachments?: readonly Attachment[];
  readonly types?: Assumptions;
  readonly checks?: CheckOptions;
  readonly cost?: Assumptions;
  readonly conversion?: ConversionChoices;
  readonly changes?: ChangeOptions;
  readonly run?: RunRequest;
}

export interface DocumentApi {
  readonly model: ModelApi;
  readonly diagram: DiagramApi;
  readonly inspector: InspectorApi;
  readonly tree: TreeApi;
  readonly weights: WeightsApi;
  readonly types: TypesApi;
  readonly checks: ChecksApi;
  readonly measures: MeasuresApi;
  readonly attachments: AttachmentsApi;
  readonly outputs: OutputsApi;
  readonly reports: ReportsApi;
  readonly edits: EditsApi;
  readonly run: RunApi;
  /** Only a comparison has this one. */
  readonly changes?: ChangesApi;
}
