import fs from 'node:fs';
import path from 'node:path';
import { FORMATS } from '../../formats/registry';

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

/** A file can be readable in a folder that cannot be listed. */
function namesIn(folder: string): string[] {
  try {
    return fs.readdirSync(folder).sort();
  } catch {
    return [];
  }
}
