/** Reads the cells out of scoped names such as `Default/layer1-SequentialCell/0-Block/Add-op7`. */
export class Scopes {
  private readonly known = new Map<string, string[]>();

  /** Undefined for constants, and for the calls whose scoped name is a bare number. */
  of(scopedName: string): string[] | undefined {
    const end = scopedName.lastIndexOf('/');
    if (end < 0) return undefined;
    const path = scopedName.slice(0, end);
    let scope = this.known.get(path);
    if (!scope) {
      const steps = path.split('/');
      this.known.set(path, (scope = steps.slice(steps[0] === 'Default' ? 1 : 0).map(cellName)));
    }
    return scope;
  }
}

/** A cell is its member's name and its class. In a list it has only a number: `Block_0`. */
function cellName(step: string): string {
  const [, member, type] = /^([^-]+)-(.+)$/.exec(step) ?? [];
  if (member === undefined) return step;
  return /^\d+$/.test(member) ? `${type}_${member}` : member;
}
