// Each value that is read has exactly one definition.
import type { Job } from '../../model/job';
import type { Model } from '../../model/model';
import { namesakesAmong } from '../../model/names';
import { findingAt, groupsOf, namesOf, type Finding, type Rule } from './finding';

const UNDEFINED: Rule = {
  rule: 'undefined-value',
  severity: 'error',
  advice: 'Restore the input, weight or operation that gave it, or correct the name.',
};

const DUPLICATE: Rule = {
  rule: 'duplicate-value',
  severity: 'error',
  advice: 'Give each definition a name of its own, and point each reader at the one that it needs.',
};

/** ONNX Runtime loads such a model, and takes the last of them. */
const DUPLICATE_CONSTANT: Rule = { ...DUPLICATE, severity: 'warning' };

export function undefinedValues({ values, operations }: Model): Finding[] {
  return values
    .filter(({ origin }) => origin === 'undefined')
    .map((value) => {
      const readers = value.users.map((id) => operations[id]);
      const use = readers.length > 0 ? `read by ${namesOf(readers)}` : 'an output';
      return findingAt([value], UNDEFINED, `“${value.name}” is ${use}, but nothing defines it.`);
    });
}

export function* duplicateValues({ values, operations, definesNamesOnce }: Model): Job<Finding[]> {
  if (!definesNamesOnce) return [];
  return (yield* namesakesAmong(values))
    .flatMap((inAnyGraph) => groupsOf(inAnyGraph, ({ graph }) => graph))
    .filter((namesakes) => namesakes.length > 1)
    .map((namesakes) => {
      const producers = namesakes.flatMap(({ producer }) => operations[producer] ?? []);
      const among = producers.length < namesakes.length ? 'among others ' : '';
      const by = producers.length > 0 ? `, ${among}by ${namesOf(producers)}` : '';
      const message = `“${namesakes[0].name}” is defined ${namesakes.length} times${by}.`;
      const areStored = namesakes.every(({ tensor }) => tensor !== undefined);
      return findingAt(namesakes, areStored ? DUPLICATE_CONSTANT : DUPLICATE, message);
    });
}
