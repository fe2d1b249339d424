import { NONE, type ValueId } from '../model/model';
import type { Flow } from './flow';
import {
  indexHolding,
  isGroup,
  lineageOf,
  sizeOf,
  type Group,
  type Item,
  type StepRange,
} from './group';
import { NAME_DASH, nameByOperators, nameByWeights, nameOfRange, withoutNumbers } from './names';
import { weightsInBoxes } from './weights';

/** What one graph's groups are called: by their modules, else their weights, else their operators. */
export class Naming {
  private readonly names = new Map<Item, string>();
  private readonly statedNames = new Map<Group, string>();
  private readonly memberNames = new Map<Group, readonly string[]>();

  constructor(private readonly flow: Flow) {}

  of(item: Item): string {
    let name = this.names.get(item);
    if (name === undefined) {
      const stack = item.parent;
      const isMember = stack?.kind === 'stack' && isGroup(item);
      const inStack = isMember && this.ofMembers(stack)[indexHolding(stack.parts, item.start)];
      name = inStack || this.stated(item) || this.nameByWiring(item);
      this.names.set(item, name);
    }
    return name;
  }

  /** Their own names if each has one that tells it apart, else `3 of 12`. */
  ofMembers(stack: Group): readonly string[] {
    let names = this.memberNames.get(stack);
    if (!names) {
      const own = new Set<string>();
      const isTelling = (member: Item): boolean => {
        const name = this.given(member);
        return name !== '' && !name.includes(NAME_DASH) && own.size < own.add(name).size;
      };
      const { parts } = stack;
      names = parts.every(isTelling)
        ? [...own]
        : parts.map((_, i) => `${i + 1} of ${parts.length}`);
      this.memberNames.set(stack, names);
    }
    return names;
  }

  /** The name that the file gives or suggests, unless a group around it has said as much. */
  stated(item: Item): string {
    const name = this.given(item);
    const isSaidBy = (outer: Item): boolean => {
      // The file may well have a module in one of the same name.
      if (item.name && outer.name) return false;
      const said = this.given(outer);
      return said === name || (!item.name && said.startsWith(`${name}.`));
    };
    const around = lineageOf(item).slice(0, -1);
    return around.some(isSaidBy) ? '' : name;
  }

  private given(item: Item): string {
    if (!isGroup(item) || item.name) return item.name;
    let name = this.statedNames.get(item);
    if (name === undefined) this.statedNames.set(item, (name = this.suggestedName(item)));
    return name;
  }

  private suggestedName(item: Group): string {
    const { kind, parts } = item;
    if (kind === 'stack') {
      const [first, last] = [parts[0], parts[parts.length - 1]].map((each) => this.given(each));
      const range = first && last ? nameOfRange(first, last) : '';
      // From one stretch of modules to another would be four names, which say less than operators.
      return range.split(NAME_DASH).length > 2 ? '' : range;
    }
    const modules = parts.filter((part) => part.kind === 'module' || part.kind === 'stack');
    const named = modules.map((part) => this.given(part)).filter(Boolean);
    const isMostlyNamed = 4 * modules.reduce((sum, part) => sum + sizeOf(part), 0) >= sizeOf(item);
    const areModules = parts.some((part) => part.kind === 'module');
    if (areModules && isMostlyNamed) return nameOfRange(named[0], named[named.length - 1]);
    return nameByWeights(this.weightNamesIn(item));
  }

  /** The same for like groups in like members, and after most changes to the file. */
  stable(item: Item): string {
    return withoutNumbers(this.of(item));
  }

  /** With those of weights that are generated rather than stored. */
  private weightNamesIn(stretch: StepRange): string[] {
    const { model, visibility } = this.flow.context;
    const isGenerated = (id: ValueId): boolean =>
      id !== NONE && visibility.isInline(id) && visibility.weightBehind(id) === NONE;
    const generated = this.flow
      .operationsIn(stretch)
      .filter(({ operator }) => operator.kind === 'layer')
      .flatMap(({ inputs }) => inputs.filter(isGenerated).map((id) => model.values[id]));
    // Exporters merge equal weights, which then bear the name of just one of their modules.
    const own = [...weightsInBoxes(this.flow, stretch)].filter(({ users }) => users.length <= 1);
    return [...own, ...generated].map(({ name }) => name);
  }

  private nameByWiring(item: Item): string {
    const nameOf = (stretch: StepRange): string => nameByOperators(this.flow.operationsIn(stretch));
    if (item.kind !== 'stack') return nameOf(item);
    // Only calls, whose functions have names of their own, make these two differ.
    return nameOfRange(nameOf(item.parts[0]), nameOf(item.parts[item.parts.length - 1]));
  }
}
