import { THE_MODEL, elementKey } from '../../contract/element';
import type { Model, Warning } from '../../model/model';
import type { Finding } from './finding';

/** The reader's warnings, such as a file that ends early, that no rule has reported already. */
export function readerWarnings({ warnings, values }: Model, found: readonly Finding[]): Finding[] {
  const covered = new Set(
    found.flatMap(({ element, others }) => [element, ...others].map(elementKey)),
  );
  // The warning for a whole file of weights has no place, and quotes the error of its tensors.
  const fileErrors = [
    ...new Set(values.flatMap(({ tensor }) => (tensor?.lacksFile && tensor.error) || [])),
  ];
  const isCovered = ({ element, message }: Warning): boolean =>
    element
      ? covered.has(elementKey(element))
      : fileErrors.some((error) => message.includes(error));
  return warnings
    .filter((warning) => !isCovered(warning))
    .map(({ message, element = THE_MODEL }) => ({
      rule: 'not-fully-read',
      severity: 'warning',
      element,
      others: [],
      message,
      advice:
        'What could not be read is not checked. If the file is damaged, copy or export it again.',
    }));
}
