// Weights whose data cannot be read.
import { counted } from '../../contract/wording';
import type { DataErrorKind } from '../../io/input-error';
import type { Model, Value } from '../../model/model';
import { hasData, isExpanded } from '../weights/stored';
import { findingAt, groupsOf, namesOf, type Finding, type Rule } from './finding';

export interface DataError {
  readonly value: Value;
  readonly kind: DataErrorKind | undefined;
  /** A clause. */
  readonly reason: string;
}

const RULES: Record<DataErrorKind, Rule> = {
  'missing-file': {
    rule: 'external-data-missing',
    severity: 'error',
    advice: 'Put the file of weights beside the model, under the name that the model expects.',
  },
  'escaping-file': {
    rule: 'external-data-outside',
    severity: 'error',
    advice:
      'Save the model again with its data inside its folder. If it is not yours, distrust it.',
  },
  'short-file': {
    rule: 'external-data-short',
    severity: 'error',
    advice: 'Copy or download the file again, and make sure that it belongs to this model.',
  },
  length: {
    rule: 'data-length',
    severity: 'error',
    advice: 'Export the model again, or correct the type and shape of the tensor.',
  },
  'element-type': {
    rule: 'unknown-element-type',
    severity: 'warning',
    advice: 'The type may be newer than Netloupe. Make sure that your runtime has it.',
  },
  encoding: {
    rule: 'data-not-checked',
    severity: 'info',
    advice: 'Nothing need be wrong, but its values are not checked.',
  },
  'left-out': {
    rule: 'data-left-out',
    severity: 'warning',
    advice: 'The graph alone cannot run. Put its weights beside it, or save it again with them.',
  },
};

const UNREADABLE: Rule = {
  rule: 'unreadable-data',
  severity: 'error',
  advice: 'The file is damaged or has changed. Copy or export it again.',
};

/** The errors that show without reading any data. An expanded weight has those of its parts. */
export function knownDataErrors(model: Model): Finding[] {
  const errors = model.values.filter(hasData).flatMap((value): DataError[] => {
    const { error, errorKind } = value.tensor;
    return error && !isExpanded(model, value) ? [{ value, kind: errorKind, reason: error }] : [];
  });
  return reportDataErrors(errors);
}

/** One finding for each cause. A file that is cut off lacks another amount for each tensor. */
export function reportDataErrors(errors: readonly DataError[]): Finding[] {
  return groupsOf(errors, ({ kind, reason }) => (kind === 'short-file' ? kind : reason)).map(
    (alike) => {
      const [{ kind, reason }] = alike;
      const values = alike.map(({ value }) => value);
      const names = namesOf(values);
      const subject = values.length > 1 ? `${counted(values.length, 'weight')} (${names})` : names;
      const message = `The data of ${subject} cannot be read: ${reason}.`;
      return findingAt(values, kind ? RULES[kind] : UNREADABLE, message);
    },
  );
}
