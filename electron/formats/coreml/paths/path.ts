import { PathSyntaxError, parsePath, printPath, segment } from '../../../contract/structure-path';

export type Component =
  | { readonly type: 'program' | 'network' | 'pipeline' }
  /** An operation's name is that of an output. */
  | { readonly type: 'function' | 'operation' | 'layer' | 'model'; readonly name: string }
  | { readonly type: 'block'; readonly index: number };

/** The index of a function's own block. Those of an operation count from 0. */
export const FUNCTION_BODY = -1;

/** A component's place in the grammar, in which the two kinds of block differ. */
type Role = Component['type'] | 'body';

/** The roles that each role may follow; `start` is the beginning of the path. */
const FOLLOWS: Record<Role, readonly (Role | 'start')[]> = {
  program: ['start', 'model'],
  network: ['start', 'model'],
  pipeline: ['start', 'model'],
  function: ['program'],
  body: ['function'],
  operation: ['body', 'block'],
  block: ['operation'],
  layer: ['network'],
  model: ['pipeline'],
};

const WORDS: Record<Role | 'start', string> = {
  start: 'the start of the path',
  program: 'a program',
  network: 'a neural network',
  pipeline: 'a pipeline',
  function: 'a function',
  body: "a function's own block",
  operation: 'an operation',
  block: 'a nested block',
  layer: 'a layer',
  model: "a pipeline's model",
};

const FIXED_STEPS = { program: 'program', network: 'neuralNetwork', pipeline: 'pipeline' } as const;

/** Where something is in a Core ML model, as Apple's and ExecuTorch's tools see it. */
export class CoreMlPath {
  /** Throws a `PathSyntaxError` that names the first component out of order. */
  constructor(readonly components: readonly Component[]) {
    if (components.length === 0) throw new PathSyntaxError('The path has no components.');
    components.reduce<Role | 'start'>((previous, component, position) => {
      const role = roleOf(component);
      if (FOLLOWS[role].includes(previous)) return role;
      const allowed = FOLLOWS[role].map((each) => WORDS[each]).join(' or ');
      const order = `${WORDS[role]} must follow ${allowed}, not ${WORDS[previous]}`;
      throw componentError(position, `is out of order: ${order}`);
    }, 'start');
  }

  /** Reads our own text form. Undefined if the text is not that of a Core ML path. */
  static fromText(text: string): CoreMlPath | undefined {
    try {
      const components: Component[] = [];
      for (const { name, isValue, occurrence } of parsePath(text)) {
        const component = componentOfStep(name, components.at(-1));
        if (!component || isValue || occurrence > 1) return undefined;
        components.push(component);
      }
      return new CoreMlPath(components);
    } catch (error) {
      if (error instanceof PathSyntaxError) return undefined;
      throw error;
    }
  }

  /** Our own text form, which no other path has: `program / main / block / loop / block[1] / y`. */
  toString(): string {
    return printPath(this.components.map((component) => segment(stepOf(component))));
  }

  get parent(): CoreMlPath | undefined {
    return this.components.length > 1 ? new CoreMlPath(this.components.slice(0, -1)) : undefined;
  }

  /** If the path is that of an operation. */
  get outputName(): string | undefined {
    const last = this.components.at(-1);
    return last?.type === 'operation' ? last.name : undefined;
  }

  /** The part from its ML Program on, which is all that ExecuTorch's spelling can say. */
  get withinProgram(): CoreMlPath | undefined {
    const start = this.components.findIndex(({ type }) => type === 'program');
    return start < 0 ? undefined : new CoreMlPath(this.components.slice(start));
  }
}

/** A component's name in our own text form, and so the name of its element. */
export function stepOf(component: Component): string {
  if ('name' in component) return component.name;
  if (component.type !== 'block') return FIXED_STEPS[component.type];
  return component.index === FUNCTION_BODY ? 'block' : `block[${component.index}]`;
}

export function componentError(position: number, error: string): PathSyntaxError {
  return new PathSyntaxError(`Component ${position + 1} of the path ${error}.`);
}

function roleOf(component: Component): Role {
  return component.type === 'block' && component.index === FUNCTION_BODY ? 'body' : component.type;
}

function componentOfStep(name: string, previous: Component | undefined): Component | undefined {
  switch (previous?.type) {
    case 'program':
      return { type: 'function', name };
    case 'block':
      return { type: 'operation', name };
    case 'network':
      return { type: 'layer', name };
    case 'pipeline':
      return { type: 'model', name };
    case 'function':
    case 'operation': {
      const match = /^block(?:\[(\d+)\])?$/.exec(name);
      return match ? { type: 'block', index: Number(match[1] ?? FUNCTION_BODY) } : undefined;
    }
    default: {
      const types = ['program', 'network', 'pipeline'] as const;
      const type = types.find((each) => FIXED_STEPS[each] === name);
      return type && { type };
    }
  }
}
