import type { Notice } from '../../../contract/document-api';
import { counted, formatCount } from '../../../contract/wording';
import type { DebugHandle } from '../../../model/foreign-paths';
import type { DebugEntry } from './debug-files';
import type { PathNode } from './path-node';

type Assignment = Map<PathNode, DebugHandle[]>;

/** The debug handles of operations. Each program has those of one debug file. */
export class Handles {
  constructor(private readonly byProgram = new Map<PathNode, Assignment>()) {}

  copy(): Handles {
    return new Handles(new Map(this.byProgram));
  }

  get isEmpty(): boolean {
    return this.byProgram.size === 0;
  }

  of(place: PathNode): readonly DebugHandle[] {
    const { program } = place;
    return (program && this.byProgram.get(program)?.get(place)) ?? [];
  }

  placesOf(handle: DebugHandle): PathNode[] {
    return [...this.byProgram.values()]
      .flatMap((assignment) => [...assignment].filter(([, handles]) => handles.includes(handle)))
      .map(([place]) => place)
      .sort((a, b) => a.element.id - b.element.id);
  }

  /** Gives a file's handles to those of the programs that it fits best, in place of any they had. */
  apply(
    fileName: string,
    entries: readonly DebugEntry[],
    programs: readonly PathNode[],
    mustFitWholly: boolean,
  ): Notice {
    const fits = programs.map((program) => ({ program, ...fit(entries, program) }));
    const max = fits.reduce((best, { matched }) => Math.max(best, matched), 0);
    const isTaken = mustFitWholly ? max === entries.length : max > 0;
    for (const { program, assignment, matched } of fits) {
      if (isTaken && matched === max) this.byProgram.set(program, assignment);
    }

    const paths = `${counted(entries.length, 'path')} in ${fileName}`;
    if (entries.length === 0) return { text: `${fileName} lists no paths.`, tone: 'warning' };
    if (max === entries.length) return { text: `Matched all ${paths}.`, tone: 'plain' };
    const share = max === 0 ? 'None' : `Only ${formatCount(max)}`;
    return {
      text: `${share} of the ${paths} matched; it may be another model's.`,
      tone: 'warning',
    };
  }
}

function fit(
  entries: readonly DebugEntry[],
  program: PathNode,
): { assignment: Assignment; matched: number } {
  const assignment: Assignment = new Map();
  let matched = 0;
  for (const { path, operator, handles } of entries) {
    if (!path) continue;
    const { place, depth } = program.follow(path);
    // Converters reuse names such as "var_5", so the name alone is weak evidence.
    if (depth < path.components.length || (operator && operator !== place.operator)) continue;
    matched++;
    const all = new Set([...(assignment.get(place) ?? []), ...handles]);
    assignment.set(
      place,
      [...all].sort((a, b) => a - b),
    );
  }
  return { assignment, matched };
}
