// The classes and functions of a TorchScript archive, which it holds as text like Python's.
import type { Folder } from '../../../io/folder';
import { checkLimit } from '../../../io/limits';
import { cached, lazily } from '../../../model/memoize';
import { ExpressionError, parseExpression, type Expression } from '../expression';

/** The code is more than a list of calls. The message completes "Its code …". */
export class NotTraced extends Error {}

export interface Statement {
  /** A name or a tuple of names; undefined for a `return`, and an empty tuple for a bare expression. */
  readonly target: Expression | undefined;
  readonly value: Expression;
}

export interface Routine {
  readonly parameters: readonly {
    readonly name: string;
    readonly type: string;
    readonly usual?: Expression;
  }[];
  readonly body: readonly Statement[];
}

export interface ScriptClass {
  readonly text: string;
  /** The attributes that are parameters, as opposed to buffers. */
  readonly parameters: ReadonlySet<string>;
  /** Those of a named tuple. */
  readonly fields?: readonly string[];
  /** Both throw `NotTraced`. */
  readonly method: (name: string) => Routine | undefined;
  readonly constant: (name: string) => Expression | undefined;
}

const CONTROL_FLOW = {
  if: 'has a branch',
  for: 'has a loop',
  while: 'has a loop',
  with: 'has a “with” block',
};

/** `__torch__.a.b.C` is defined in `code/__torch__/a/b.py`. Nothing is parsed before it is needed. */
export class Code {
  constructor(private readonly folder: Folder) {}

  readonly classNamed = cached((name: string): ScriptClass | undefined => {
    const text = this.definitionOf(name);
    if (!text?.startsWith('class ')) return undefined;
    const methods = lazily(() => definitionsIn(text, '  '));
    const listed = /^ {2}__parameters__ = (.*)/m.exec(text)?.[1] ?? '';
    const constants = lazily(
      () =>
        new Map(
          Array.from(text.matchAll(/^ {2}(\w+) : Final\[[^=\n]*= (.*)/gm), ([, key, value]) => [
            key,
            value,
          ]),
        ),
    );
    return {
      text,
      parameters: new Set(Array.from(listed.matchAll(/"([^"]*)"/g), ([, each]) => each)),
      fields: /^class \w+\(NamedTuple\)/.test(text)
        ? Array.from(text.matchAll(/^ {2}(\w+) :/gm), ([, field]) => field)
        : undefined,
      method: cached((method) => parseRoutine(methods().get(method))),
      constant(key) {
        const value = constants().get(key);
        return value === undefined ? undefined : parse(value);
      },
    };
  });

  readonly functionNamed = cached((name: string) => {
    const text = this.definitionOf(name);
    return text?.startsWith('def ') ? parseRoutine(text) : undefined;
  });

  private readonly fileAt = cached((path: string) => {
    const file = this.folder.has(path) ? this.folder.open(path) : undefined;
    checkLimit('fieldBytes', file?.size ?? 0);
    return definitionsIn(file?.read(0, file.size).toString() ?? '', '');
  });

  private definitionOf(name: string): string | undefined {
    const steps = name.split('.');
    return this.fileAt(`code/${steps.slice(0, -1).join('/')}.py`).get(steps[steps.length - 1]);
  }
}

/** The text of each class and function that is defined at this indentation. */
function definitionsIn(text: string, indentation: string): Map<string, string> {
  const parts = text.split(new RegExp(`^${indentation}(?=(?:class|def) )`, 'm'));
  return new Map(
    parts.map((part) => [/^(?:class|def) ([^(:]*)/.exec(part)?.[1] ?? '', part.trimEnd()]),
  );
}

/** The heading has a line for each parameter, and the body one for each statement. */
function parseRoutine(text: string | undefined): Routine | undefined {
  if (text === undefined) return undefined;
  const lines = text.split('\n').map((line) => line.trim());
  const end = lines.findIndex((line) => line.endsWith(':'));
  const heading = lines.slice(0, end + 1).join('\n');
  const declared = heading.slice(heading.indexOf('(') + 1, heading.lastIndexOf(') -> '));
  const parameters = declared
    .split(',\n')
    .filter(Boolean)
    .map((parameter) => {
      const [, name, type, usual] = /^([^:]*):? ?([^=]*)=?(.*)$/s.exec(parameter) ?? [];
      return { name, type, usual: usual ? parse(usual) : undefined };
    });
  return {
    parameters,
    body: lines
      .slice(end + 1)
      .filter((line) => line && line !== 'pass')
      .map(parseStatement),
  };
}

function parseStatement(line: string): Statement {
  for (const [keyword, reason] of Object.entries(CONTROL_FLOW)) {
    if (line.startsWith(`${keyword} `)) throw new NotTraced(reason);
  }
  if (line.startsWith('return '))
    return { target: undefined, value: parse(line.slice('return '.length)) };
  // A type may follow the name: `_0 : List[int] = …`.
  const [, target = '', value = line] = /^([^("=:]*)(?::[^"=]*)?= (.*)$/s.exec(line) ?? [];
  return { target: parse(target), value: parse(value) };
}

const MAX_QUOTED_LENGTH = 60;

function parse(text: string): Expression {
  try {
    return parseExpression(text);
  } catch (error) {
    if (!(error instanceof ExpressionError)) throw error;
    throw new NotTraced(
      `has an expression that tracing does not write (${text.slice(0, MAX_QUOTED_LENGTH)})`,
    );
  }
}
