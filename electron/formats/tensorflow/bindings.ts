// A function has no weights of its own: every variable that it uses is one more parameter.
import { dataInputs, type Body } from './body';
import { firstArgument, isLoop, type Library, type Use } from './library';
import { DataType, type NodeProto } from './messages';

/** For each parameter, the variable or constant that it always is, if there is one. */
export type Bound = readonly (NodeProto | undefined)[];

/** Calls inside one another. Real models stay far below. */
const MAX_DEPTH = 200;
const VARIABLES = ['VarHandleOp', 'VariableV2', 'Variable'];

export function isVariable({ op }: NodeProto): boolean {
  return VARIABLES.includes(op ?? '');
}

/** Follows variables and constants through calls, branches and loops into functions. */
export class Bindings {
  private readonly known = new Map<Body, Bound>();
  private depth = 0;

  /** `capturedBy` gives what the file says that a function's last parameters are. */
  constructor(
    private readonly library: Library,
    private readonly capturedBy: (body: Body) => Bound = () => [],
  ) {}

  of(body: Body): Bound {
    const known = this.known.get(body);
    if (known || this.depth === MAX_DEPTH) return known ?? [];
    // While it is being worked out, a function that calls itself finds nothing bound.
    this.known.set(body, []);
    this.depth++;
    const [first = [], ...others] = this.library.usesOf(body).map((use) => this.passedBy(use));
    this.depth--;

    const { parameterCount: length } = body;
    const captured = this.capturedBy(body);
    const agreed = (i: number): NodeProto | undefined =>
      others.every((passed) => passed[i] === first[i]) ? first[i] : undefined;
    const bound = Array.from(
      { length },
      (_, i) => agreed(i) ?? captured[i - length + captured.length],
    );
    this.known.set(body, bound);
    return bound;
  }

  /** The variable or constant that a reference in this body leads to. */
  storedAt(body: Body, reference: string | undefined): NodeProto | undefined {
    const origin = body.originOf(reference);
    if (typeof origin === 'number') return this.of(body)[origin];
    const node = origin?.node;
    return node && (node.op === 'Const' || isVariable(node)) ? node : undefined;
  }

  private passedBy(use: Use): Bound {
    const first = firstArgument(use);
    if (first === undefined) return [];
    const references = dataInputs(use.node).slice(first);
    const passed = references.map((reference) => this.storedAt(use.caller, reference));
    if (!isLoop(use)) return passed;
    const round = this.library.usesBy(use.node).find(({ role }) => role === 'body');
    const isKept = round ? keptBy(round.callee) : [];
    return passed.map((node, i) => (isKept[i] ? node : undefined));
  }
}

/** Which of its parameters a loop's body hands on unchanged. It must do so with every handle. */
function keptBy(round: Body): boolean[] {
  const parameters = round.definition?.signature?.inputArg ?? [];
  return round.returned.map(
    (reference, i) =>
      parameters.at(i)?.type === DataType.DT_RESOURCE || round.originOf(reference) === i,
  );
}
