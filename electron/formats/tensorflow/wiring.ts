import { addTo } from '../../model/group-by';
import { cached } from '../../model/memoize';
import { dataInputs, type Body, type Port } from './body';
import type { NodeProto } from './messages';
import { lengthOf, startOfOutput, type Definitions } from './operators';

/** How the nodes of a body are used. A file declares no results, so only that shows some of them. */
export class Wiring {
  /** The ports that are read of each node, some of them more than once. */
  private readonly read = new Map<NodeProto, Port[]>();
  private readonly controlUsers = new Map<NodeProto, NodeProto[]>();
  private readonly returnMarks = new Set<NodeProto>();
  private readonly guessedStarts = cached((node: NodeProto) => this.guess(node));

  constructor(
    private readonly body: Body,
    private readonly definitions: Definitions,
  ) {
    const portsAt = (references: readonly string[]): Port[] =>
      references.map((each) => body.sourceOf(each)).filter((each) => typeof each === 'object');
    for (const node of body.nodes) {
      for (const port of portsAt(dataInputs(node))) addTo(this.read, port.node, port);
      for (const awaited of body.dependenciesOf(node)) addTo(this.controlUsers, awaited, node);
    }
    const returned = portsAt(body.returned);
    for (const { node } of returned) {
      const isMark = node.op === 'Identity' && dataInputs(node).length === 1 && this.isEnd(node);
      if (isMark && !this.waitsForEffect(node)) this.returnMarks.add(node);
    }
    for (const port of returned) addTo(this.read, port.node, port);
  }

  /** An identity that does nothing but give a function's result. */
  isReturnMark(node: NodeProto): boolean {
    return this.returnMarks.has(node);
  }

  /** A `NoOp` that makes the results of its graph wait, but only for what would run anyway. */
  isGate(node: NodeProto): boolean {
    const isLast = (each: NodeProto): boolean =>
      this.isReturnMark(each) || (each.op === 'Identity' && this.isEnd(each));
    return (
      node.op === 'NoOp' && !!this.controlUsers.get(node)?.every(isLast) && this.gathersReads(node)
    );
  }

  /** Nothing reads it, and nothing waits for it. */
  isEnd(node: NodeProto): boolean {
    return !this.read.has(node) && !this.controlUsers.has(node);
  }

  resultCount(node: NodeProto): number {
    const outputs = this.definitions.get(node.op ?? '').signature?.outputs;
    if (outputs) return outputs.reduce((sum, output) => sum + lengthOf(node, output), 0);
    const stored = node.attr?._output_shapes?.list?.shape?.length ?? Number(this.isEnd(node));
    const used = (this.read.get(node) ?? []).map((port) => (this.positionOf(port) ?? 0) + 1);
    return used.reduce((a, b) => Math.max(a, b), stored);
  }

  /** Among all the results of its node. */
  positionOf({ node, output, index }: Port): number | undefined {
    if (output === undefined) return index;
    const outputs = this.definitions.get(node.op ?? '').signature?.outputs;
    const start = outputs
      ? startOfOutput(node, outputs, output)
      : this.guessedStarts(node).get(output);
    return start === undefined ? undefined : start + index;
  }

  /** The names of the outputs that are read, where no definition gives their true positions. */
  guessedNames(node: NodeProto): string[] | undefined {
    if (this.definitions.get(node.op ?? '').signature) return undefined;
    const names: string[] = [];
    for (const port of this.read.get(node) ?? []) {
      if (port.output !== undefined) {
        names[this.positionOf(port) ?? 0] = `${port.output}:${port.index}`;
      }
    }
    return names;
  }

  /** Puts the named outputs one after the other, in the order in which they are first read. */
  private guess(node: NodeProto): Map<string, number> {
    const starts = new Map<string, number>();
    const lengths = new Map<string, number>();
    for (const { output = '', index } of this.read.get(node) ?? []) {
      lengths.set(output, Math.max(lengths.get(output) ?? 0, index + 1));
    }
    let start = 0;
    for (const [output, length] of lengths) {
      starts.set(output, start);
      start += length;
    }
    return starts;
  }

  /** Whether a node waits for a side effect, such as an assignment that runs only for that. */
  private waitsForEffect(node: NodeProto): boolean {
    const runsAnyway = (each: NodeProto): boolean =>
      each.op === 'NoOp' ? this.gathersReads(each) : this.read.has(each);
    return !this.body.dependenciesOf(node).every(runsAnyway);
  }

  private gathersReads(noOp: NodeProto): boolean {
    return this.body.dependenciesOf(noOp).every((each) => this.read.has(each));
  }
}
