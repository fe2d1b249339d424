import { groupBy } from '../../model/group-by';
import { mix } from '../../model/hash';
import { NONE, type GraphId, type Operation, type OperationId } from '../../model/model';
import type { Value } from '../../model/model';
import { areRespelled, argumentsOf, isSameSource } from './arguments';
import { AFTER, BEFORE, both, pairBy, zip, type Both, type SideIndex } from './both';
import { findFusion } from './fusions';
import { pairAcrossGap, type Direction } from './gaps';
import type { OperationHashes } from './hashes';
import { Pairing } from './pairing';
import { rulesFor, type KeyOf, type Rule } from './rules';
import type { Side } from './side';

/** Operations among which there may be pairs. */
interface CandidateSet {
  readonly candidates: Both<readonly OperationId[]>;
  /** How they lie from the pair that led to them. Without it, they are whole graphs. */
  readonly direction?: Direction;
}

/** These tell which operand of a commutative operator became which. */
const ORDERING_LIKENESSES = ['content', 'size', 'operator'] as const;

/**
 * Grows pairs outwards from the graphs' ends and from weights that occur once. Each pair leads to
 * its neighbours, and a lead waits for a weaker rule only when no stronger one finds anything more.
 */
export class Matcher {
  readonly pairing: Pairing;

  private readonly rules: readonly Rule[];
  /** The leads that wait for each rule. */
  private readonly waiting: CandidateSet[][];
  private readonly fused = both(() => new Set<OperationId>());

  constructor(
    private readonly sides: Both<Side>,
    private readonly hashes: Both<OperationHashes>,
    trustsNames: boolean,
  ) {
    this.pairing = new Pairing(sides);
    this.rules = rulesFor(this.pairing, hashes, trustsNames);
    this.waiting = this.rules.map(() => []);
  }

  /** Matches two graphs. The caller names any further ones that no pair of operations leads to. */
  matchGraphs(graphs: Both<GraphId>): void {
    this.pairGraphs(graphs);
    this.followLeads(this.waiting.length);
  }

  private followLeads(weakest: number): void {
    for (;;) {
      const rank = this.waiting.findIndex((leads) => leads.length > 0);
      const lead = rank < weakest && this.waiting[rank]?.pop();
      if (!lead) return;
      const candidates = this.stillFree(lead.candidates);
      if (!candidates) continue;
      const { keyOf } = this.rules[rank];
      if (keyOf && this.pairsAtOnce(keyOf, candidates)) continue;
      if (keyOf) {
        this.enqueue({ ...lead, candidates }, rank + 1);
        this.apply(keyOf, rank, candidates);
      } else if (lead.direction) {
        const pair = pairAcrossGap(this.pairing, this.hashes, candidates, lead.direction);
        this.enqueue(lead, pair && this.pair(pair) ? rank : rank + 1);
      }
    }
  }

  /** Most leads are of one operation on each side. */
  private pairsAtOnce(keyOf: KeyOf, [before, after]: CandidateSet['candidates']): boolean {
    if (before.length > 1 || after.length > 1) return false;
    const key = keyOf(BEFORE, before[0]);
    return key !== undefined && key === keyOf(AFTER, after[0]) && this.pair([before[0], after[0]]);
  }

  private apply(keyOf: KeyOf, rank: number, candidates: Both<readonly OperationId[]>): void {
    const { guesses } = this.rules[rank];
    const [before, after] = both((side) =>
      groupBy(candidates[side], (id) => {
        const key = keyOf(side, id);
        return key === undefined ? undefined : mix(key, this.graphKeyOf(side, id));
      }),
    );
    for (const [key, ours] of before) {
      const theirs = after.get(key) ?? [];
      if (ours.length === 1 && theirs.length === 1) this.pair([ours[0], theirs[0]]);
      else if (guesses && theirs.length > 0) this.guess([ours, theirs], rank);
    }
  }

  /** Pairs equal candidates by guessing, and follows up each guess before the next. */
  private guess(alike: Both<readonly OperationId[]>, rank: number): void {
    const { pairs, rest } = pairBy(alike, (id, side) =>
      this.sides[side].nameOf(this.operationAt(side, id)),
    );
    for (const pair of [...pairs, ...zip(rest)]) if (this.pair(pair)) this.followLeads(rank);
  }

  private pair(pair: Both<OperationId>): boolean {
    const { pairing } = this;
    const operations = pairing.operationsAt(pair);
    const [before, after] = operations;
    const areCalls = before.callee !== NONE && after.callee !== NONE;
    const [family, newFamily] = both((side) =>
      this.sides[side].hashFamily(operations[side].operator.name),
    );
    const isPossible =
      this.isFree(BEFORE, before.id) &&
      this.isFree(AFTER, after.id) &&
      pairing.graphs.partnerOf(BEFORE, before.graph) === after.graph &&
      (areCalls || family === newFamily);
    if (!isPossible) return false;

    pairing.operations.add(pair);
    if (!this.leadPastFusion(operations)) {
      this.leadToSources(operations);
      const [earlier, later] = [pairing.model(BEFORE).values, pairing.model(AFTER).values];
      before.outputs.forEach((id, port) =>
        this.leadToReaders([earlier[id], later[after.outputs[port]]]),
      );
    }
    this.enqueue({ candidates: [before.controlInputs, after.controlInputs], direction: 'sources' });
    this.enqueue({ candidates: [before.controlUsers, after.controlUsers], direction: 'readers' });
    for (const graphs of zip([before.subgraphs, after.subgraphs])) this.pairGraphs(graphs);
    if (areCalls && this.callAlike(operations)) this.pairGraphs([before.callee, after.callee]);
    return true;
  }

  /** Where one of a pair does the work of several operations, the neighbours are those of all. */
  private leadPastFusion(operations: Both<Operation>): boolean {
    if (!areRespelled(operations)) return false;
    const fused = findFusion(this.sides, operations, (side, id) => this.isFree(side, id));
    if (fused.every(({ length }) => length === 0)) return false;
    this.pairing.fusions.set(operations[AFTER].id, fused);
    fused.forEach((parts, side) => parts.forEach(({ id }) => this.fused[side].add(id)));
    for (const direction of ['sources', 'readers'] as const) {
      const candidates = both((side) => {
        const parts = [operations[side], ...fused[side]];
        return [...new Set(parts.flatMap(({ id }) => this.sides[side][direction].of(id)))];
      });
      this.enqueue({ candidates, direction });
    }
    return true;
  }

  /** A call may have turned to another function, which both models have. */
  private callAlike(calls: Both<Operation>): boolean {
    const forms = both((side) => this.hashes[side].own.form[calls[side].id]);
    const [name, newName] = both((side) => this.sides[side].model.graphs[calls[side].callee].name);
    if (forms[BEFORE] === forms[AFTER] || name === newName) return true;
    return !this.sides[AFTER].model.graphs.some((graph) => graph.name === name);
  }

  private pairGraphs(graphs: Both<GraphId>): void {
    if (!this.pairing.graphs.areFree(graphs)) return;
    const { inputs, outputs } = this.pairing.addGraphs(graphs);
    this.enqueue({
      candidates: both((side) => this.sides[side].model.graphs[graphs[side]].operations),
    });
    for (const ends of outputs) this.leadToProducers(this.pairing.sourcesOf(ends));
    for (const ends of inputs) this.leadToReaders(ends);
  }

  /** Where an argument was added or dropped, the positions of the others say nothing. */
  private leadToSources(operations: Both<Operation>): void {
    const [before, after] = operations;
    const isAligned = before.inputNames ?? before.inputs.length === after.inputs.length;
    if (isAligned || areRespelled(operations)) {
      const args = argumentsOf(this.pairing, operations, (values) => this.likenessOf(values));
      for (const { values } of args) this.leadToProducers(values);
      return;
    }
    const candidates = both((side) => {
      const producers = operations[side].inputs.map((id) => this.sides[side].valueAt(id)?.producer);
      return [...new Set(producers)].filter((id) => id !== undefined).filter((id) => id !== NONE);
    });
    this.enqueue({ candidates, direction: 'sources' });
  }

  /** How likely two values are to be the same, from 0 to 1, although they may not be paired yet. */
  private likenessOf(values: Both<Value | undefined>): number {
    if (isSameSource(this.pairing, values)) return 1;
    const [before, after] = both((side) => values[side]?.producer ?? NONE);
    if (before === NONE || after === NONE || !this.pairing.operations.areFree([before, after]))
      return 0;
    const [ours, theirs] = this.hashes;
    const agreements = ORDERING_LIKENESSES.flatMap((likeness) => [
      ours.own[likeness][before] === theirs.own[likeness][after],
      ours.withNeighbours(likeness)[before] === theirs.withNeighbours(likeness)[after],
    ]);
    return agreements.filter(Boolean).length / agreements.length;
  }

  private leadToProducers([before, after]: Both<Value | undefined>): void {
    if (!before || !after || before.producer === NONE || after.producer === NONE) return;
    if (!this.pairing.operations.areFree([before.producer, after.producer])) return;
    this.enqueue({ candidates: [[before.producer], [after.producer]], direction: 'sources' });
  }

  /** Operations that share a constant need have nothing else in common. */
  private leadToReaders([before, after]: Both<Value | undefined>): void {
    if (!before || !after || before.tensor) return;
    const [earlier, later] = this.sides;
    const candidates = [earlier.usersOf(before), later.usersOf(after)] as const;
    this.enqueue({ candidates, direction: 'readers' });
  }

  private enqueue(lead: CandidateSet, firstRank = 0): void {
    const { candidates, direction } = lead;
    if (candidates[BEFORE].length === 0 || candidates[AFTER].length === 0) return;
    const rank = this.rules.findIndex(
      ({ among }, index) =>
        index >= firstRank && (among === (direction ? 'neighbours' : 'all') || among === direction),
    );
    this.waiting[rank]?.push(lead);
  }

  /** The candidates that are still unpaired; undefined unless both sides have some. */
  private stillFree(
    candidates: CandidateSet['candidates'],
  ): CandidateSet['candidates'] | undefined {
    const before = candidates[BEFORE].filter((id) => this.isFree(BEFORE, id));
    if (before.length === 0) return undefined;
    const after = candidates[AFTER].filter((id) => this.isFree(AFTER, id));
    return after.length > 0 ? [before, after] : undefined;
  }

  private isFree(side: SideIndex, id: OperationId): boolean {
    const isTaken =
      this.pairing.operations.has(side, id) ||
      this.sides[side].hidden.has(id) ||
      this.fused[side].has(id);
    return !isTaken && this.graphKeyOf(side, id) !== NONE;
  }

  private graphKeyOf(side: SideIndex, id: OperationId): number {
    return this.pairing.graphs.keyOf(side, this.operationAt(side, id).graph);
  }

  private operationAt(side: SideIndex, id: OperationId): Operation {
    return this.sides[side].model.operations[id];
  }
}
