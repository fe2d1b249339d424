import { mix } from '../../model/hash';
import { NONE, type GraphId, type Operation, type OperationId } from '../../model/model';
import type { Value } from '../../model/model';
import { AFTER, BEFORE, both, groupBy, pairBy, zip, type Both, type SideIndex } from './both';
import { pairAcrossGap, type Direction } from './gaps';
import type { Labels } from './labels';
import { Pairing, alignArguments } from './pairing';
import { rulesFor, type KeyOf, type Rule } from './rules';
import type { Side } from './side';

/** Operations among which there may be pairs. */
interface Lead {
  readonly candidates: Both<readonly OperationId[]>;
  /** How they lie from the pair that led to them. Without it, they are whole graphs. */
  readonly direction?: Direction;
}

/**
 * Grows pairs outwards from the graphs' ends and from weights that occur once. Each pair leads to
 * its neighbours, and a lead waits for a weaker rule only when no stronger one finds anything more.
 */
export class Matcher {
  readonly pairing: Pairing;

  private readonly rules: readonly Rule[];
  /** The leads that wait for each rule. */
  private readonly waiting: Lead[][];

  constructor(
    private readonly sides: Both<Side>,
    private readonly labels: Both<Labels>,
    trustsNames: boolean,
  ) {
    this.pairing = new Pairing(sides);
    this.rules = rulesFor(this.pairing, labels, trustsNames);
    this.waiting = this.rules.map(() => []);
  }

  /** Further graphs that no pair of operations leads to are given by the caller. */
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
      if (keyOf) {
        this.enqueue({ ...lead, candidates }, rank + 1);
        this.apply(keyOf, rank, candidates);
      } else if (lead.direction) {
        const pair = pairAcrossGap(this.pairing, this.labels, candidates, lead.direction);
        this.enqueue(lead, pair && this.pair(pair) ? rank : rank + 1);
      }
    }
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

  /** What follows from each guess is settled before the next one. */
  private guess(alike: Both<readonly OperationId[]>, rank: number): void {
    const { pairs, rest } = pairBy(alike, (id, side) =>
      this.sides[side].nameOf(this.operationAt(side, id)),
    );
    for (const pair of [...pairs, ...zip(rest)]) if (this.pair(pair)) this.followLeads(rank);
  }

  private pair(pair: Both<OperationId>): boolean {
    const { pairing, sides } = this;
    const operations = pairing.operationsAt(pair);
    const [before, after] = operations;
    const areCalls = before.callee !== NONE && after.callee !== NONE;
    const isPossible =
      pairing.operations.areFree(pair) &&
      pairing.graphs.partnerOf(BEFORE, before.graph) === after.graph &&
      (areCalls || before.operator.name === after.operator.name);
    if (!isPossible) return false;

    pairing.operations.add(pair);
    this.leadToSources(operations);
    for (const results of zip([before.outputs, after.outputs])) {
      this.leadToReaders(both((side) => sides[side].model.values[results[side]]));
    }
    this.enqueue({ candidates: [before.controlInputs, after.controlInputs], direction: 'sources' });
    this.enqueue({ candidates: [before.waiters, after.waiters], direction: 'readers' });
    for (const graphs of zip([before.subgraphs, after.subgraphs])) this.pairGraphs(graphs);
    if (areCalls && this.callAlike(operations)) this.pairGraphs([before.callee, after.callee]);
    return true;
  }

  /** A call may have turned to another function, which both models have. */
  private callAlike(calls: Both<Operation>): boolean {
    const forms = both((side) => this.labels[side].own.form[calls[side].id]);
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
    for (const ends of outputs) {
      const candidates = both((side) => this.producersOf(side, [ends[side].id]));
      this.enqueue({ candidates, direction: 'sources' });
    }
    for (const ends of inputs) this.leadToReaders(ends);
  }

  /** Where an argument was added or dropped, the positions of the others say nothing. */
  private leadToSources(operations: Both<Operation>): void {
    const [before, after] = operations;
    const isShifted = !before.inputNames && before.inputs.length !== after.inputs.length;
    const lists = isShifted
      ? [both((side) => operations[side].inputs)]
      : alignArguments(operations).map((at) => both((side) => [operations[side].inputs[at[side]]]));
    for (const values of lists) {
      const candidates = both((side) => this.producersOf(side, values[side]));
      this.enqueue({ candidates, direction: 'sources' });
    }
  }

  /** Operations that share a constant need have nothing else in common. */
  private leadToReaders([before, after]: Both<Value | undefined>): void {
    if (!before || !after || before.tensor) return;
    const candidates = both((side) => this.sides[side].usersOf([before, after][side]));
    this.enqueue({ candidates, direction: 'readers' });
  }

  private producersOf(side: SideIndex, values: readonly number[]): OperationId[] {
    const producers = values.map((id) => this.sides[side].valueAt(id)?.producer ?? NONE);
    return [...new Set(producers)].filter((id) => id !== NONE);
  }

  private enqueue(lead: Lead, firstRank = 0): void {
    if (lead.candidates.some(({ length }) => length === 0)) return;
    const { direction } = lead;
    const rank = this.rules.findIndex(
      ({ among }, index) =>
        index >= firstRank && (among === (direction ? 'neighbours' : 'all') || among === direction),
    );
    this.waiting[rank]?.push(lead);
  }

  /** Undefined unless both sides have some. */
  private stillFree(candidates: Lead['candidates']): Lead['candidates'] | undefined {
    const free = both((side) =>
      candidates[side].filter(
        (id) =>
          !this.pairing.operations.has(side, id) &&
          !this.sides[side].hidden.has(id) &&
          this.graphKeyOf(side, id) !== NONE,
      ),
    );
    return free.every(({ length }) => length > 0) ? free : undefined;
  }

  private graphKeyOf(side: SideIndex, id: OperationId): number {
    return this.pairing.graphs.keyOf(side, this.operationAt(side, id).graph);
  }

  private operationAt(side: SideIndex, id: OperationId): Operation {
    return this.sides[side].model.operations[id];
  }
}
