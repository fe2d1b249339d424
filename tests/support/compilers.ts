import { spawnSync } from 'node:child_process';

export const isInstalled = (program: string) => spawnSync(program, ['--version']).status === 0;

/** What a program prints. It must succeed. */
export function outputOf(program: string, args: string[], folder: string) {
  const { status, stdout, stderr, error } = spawnSync(program, args, { cwd: folder });
  if (status !== 0) throw error ?? new Error(`${program} failed: ${stderr}`);
  return stdout;
}

/** Names that break generated code. */
export const AWKWARD_NAMES = [
  ...['17', '_17', '3x', 'input.1', 'input_1', 'input:1', '', '_', '/', 'a b'],
  ...['say "hi"', "it's", 'back\\slash', 'line\nbreak', '??/', '*/', 'nul\0after', '\x7f1'],
  ...['fn', 'fn_', 'self', 'Self', 'type', 'class', 'None', 'Int'],
  ...['größe', 'gro\u0308ße', '输入', 'x²', '🙂', 'zero\u200dwidth', 'right\u202eleft'],
];
