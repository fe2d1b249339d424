import { cached } from '../../model/lazily';

/** For one model: reads the cells out of names such as `Default/layer1-Cell/0-Block/Add-op7`. */
export function scopeReader(): (scopedName: string) => string[] | undefined {
  const scopeAt = cached((path: string) => {
    const steps = path.split('/');
    return steps.slice(steps[0] === 'Default' ? 1 : 0).map(cellName);
  });
  // Constants have no scope, and nor have the calls whose scoped name is a bare number.
  return (name) => (name.includes('/') ? scopeAt(name.slice(0, name.lastIndexOf('/'))) : undefined);
}

/** A cell is its member's name and its class. In a list it has only a number: `Block_0`. */
function cellName(step: string): string {
  const [, member, type] = /^([^-]+)-(.+)$/.exec(step) ?? [];
  if (member === undefined) return step;
  return /^\d+$/.test(member) ? `${type}_${member}` : member;
}
