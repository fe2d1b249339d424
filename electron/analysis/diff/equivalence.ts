// Whether an argument or an attribute that differs is certain to have the effect that it had.
import { NONE, type Operation, type Value } from '../../model/model';
import { isData, type Argument } from './arguments';
import type { AttributeChange } from './attributes';
import { both, type Both } from './both';
import type { Pairing } from './pairing';
import { Settings, type Spellings } from './settings';
import type { Side } from './side';
import { haveEqualElements } from './sizes';
import { storedArgument } from './stored-arguments';

export function isEquivalentArgument(
  pairing: Pairing,
  settings: Settings | undefined,
  argument: Argument,
): boolean {
  if (settings?.areEquivalent(spellingsOf(argument))) return true;
  const { values } = argument;
  // Stored integers are compared exactly elsewhere, and inference would round large ones.
  if (values.every((value) => value && isData(value))) return false;
  const mayBeSizes = values.every((value, side) => value && isPrepared(pairing.sides[side], value));
  return mayBeSizes && haveEqualElements(pairing, values);
}

export function isEquivalentAttribute(
  pairing: Pairing,
  operations: Both<Operation>,
  args: readonly Argument[],
  { versions }: AttributeChange,
): boolean {
  const settings = Settings.of(pairing, operations);
  if (settings?.areEquivalent(versions)) return true;
  const makesUpForIt = (argument: Argument): boolean => {
    const stored = storedArgument(pairing, operations, argument);
    return stored !== undefined && stored.isReoriented && stored.isExact;
  };
  return settings?.roleOf(versions) === 'transposeB' && args.some(makesUpForIt);
}

export function spellingsOf({ positions, values }: Argument): Spellings {
  return both((side) => (values[side] ? positions[side] : undefined));
}

/** Whether a value is stored, or is worked out from shapes and stored values alone. */
function isPrepared(side: Side, value: Value): boolean {
  return isData(value) || (value.producer !== NONE && side.isAuxiliary(value.producer));
}
