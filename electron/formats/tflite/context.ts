import type { ModelBuilder, OperationDraft } from '../../model/builder';
import type { ValueId } from '../../model/model';
import type { OptionReader } from './options';
import type { Storage } from './storage';
import type { ModelTable } from './tables';

/** The state that all subgraphs of a model share while it is read. */
export interface Context {
  readonly builder: ModelBuilder;
  readonly model: ModelTable;
  readonly storage: Storage;
  readonly options: OptionReader;
  readonly statesRanks: boolean;
  /** Completes a Flex operation. Only a model that has some loads TensorFlow's reader for it. */
  readonly readFlex?: (draft: OperationDraft) => OperationDraft;
  /** The working memory of custom operators, which holds nothing between runs. */
  readonly scratch: Set<ValueId>;
}
