/** The command line that makes a comparison, for a script or for CI. */
export function diffCommand(files: readonly string[], tolerance: number): string {
  const flags = tolerance > 0 ? ['--tolerance', tolerance] : [];
  return ['netloupe', 'diff', ...files.map(quoted), ...flags].join(' ');
}

/** Quotes an absolute path for its own system's shell. A Windows path cannot contain `"`. */
function quoted(path: string): string {
  if (!path.startsWith('/')) return `"${path}"`;
  return /^[\w/.-]+$/.test(path) ? path : `'${path.replaceAll("'", String.raw`'\''`)}'`;
}
