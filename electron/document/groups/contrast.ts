import { isSetting } from '../../analysis/hashes';
import { describeInline } from '../../diagram/compose/captions';
import type { Grouping } from '../../diagram/grouping/grouping';
import { formatAttribute } from '../../model/attribute';
import { isHolder } from '../../model/holders';
import { innerGraphs, inputName, type Operation, type Value } from '../../model/model';
import { parameterName } from '../../model/operator';
import { areAtOdds, formatType } from '../../model/value-type';

const MOST_ITEMS = 8;
const ABSENT = 'none';

/** How one operation differs from another of its operator: `strides: [2, 2], not [1, 1]`. */
export function contrast(grouping: Grouping, own: Operation, other: Operation): string[] {
  const [ours, theirs] = [factsOf(grouping, own), factsOf(grouping, other)];
  const differences = [...new Set([...ours.keys(), ...theirs.keys()])]
    .filter((name) => ours.get(name) !== theirs.get(name))
    .map((name) => `${name}: ${ours.get(name) ?? ABSENT}, not ${theirs.get(name) ?? ABSENT}`);
  own.outputs.forEach((id, port) => {
    const [type, usual] = [id, other.outputs[port]].map(
      (each) => grouping.model.values[each]?.type,
    );
    if (!areAtOdds(type, usual)) return;
    const name = parameterName(own.operator.outputs, port);
    differences.push(`${name}: ${formatType(type, 'short')}, not ${formatType(usual, 'short')}`);
  });
  if (differences.length > 0) return differences;
  return [innerGraphs(own).length > 0 ? 'the operations in it differ' : 'a long attribute differs'];
}

function factsOf({ model, tucking }: Grouping, operation: Operation): Map<string, string> {
  const facts = new Map<string, string>();
  for (const attribute of operation.attributes) {
    facts.set(attribute.name, formatAttribute(attribute, MOST_ITEMS));
  }
  operation.inputs.forEach((id, port) => {
    const value: Value | undefined = model.values[id];
    const stored = value && tucking.weightBehind(value);
    if (!stored) return;
    const setting =
      isSetting(stored) && !isHolder(operation) ? ` ${describeInline(model, stored)}` : '';
    facts.set(inputName(operation, port), formatType(stored.type, 'short') + setting);
  });
  return facts;
}
