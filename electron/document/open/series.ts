import path from 'node:path';
import { FORMATS } from '../../formats/registry';
import { namesIn } from '../../io/paths';

/** The numbered dumps of the compilation that a file is from, in order; none if it has no others. */
export function seriesOf(file: string): string[] {
  const folder = path.dirname(file);
  for (const format of FORMATS) {
    const own = format.placeInSeries?.(path.basename(file));
    if (!own) continue;
    const members = namesIn(folder).flatMap((name) => {
      const place = format.placeInSeries?.(name);
      return place?.series === own.series ? [{ name, position: place.position }] : [];
    });
    members.sort((a, b) => a.position - b.position);
    return members.length > 1 ? members.map(({ name }) => path.join(folder, name)) : [];
  }
  return [];
}
