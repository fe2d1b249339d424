import type { Captures } from '../model/captures';
import { NONE, type Model, type OperationId } from '../model/model';

/**
 * Floods a model from some operations. `enters` is asked about each neighbour, says whether to go
 * on from it, and must record that, so as to say no the next time.
 */
export class Flood {
  constructor(
    private readonly model: Model,
    private readonly captures: Captures,
  ) {}

  downstream(seeds: Iterable<OperationId>, enters: (id: OperationId) => boolean): void {
    const { operations, values } = this.model;
    const pending = [...seeds];
    for (let id = pending.pop(); id !== undefined; id = pending.pop()) {
      const { outputs } = operations[id];
      for (let port = 0; port < outputs.length; port++) {
        if (outputs[port] === NONE) continue;
        const { users } = values[outputs[port]];
        for (let i = 0; i < users.length; i++) if (enters(users[i])) pending.push(users[i]);
      }
    }
  }

  upstream(seeds: Iterable<OperationId>, enters: (id: OperationId) => boolean): void {
    const { operations, values } = this.model;
    const pending = [...seeds];
    for (let id = pending.pop(); id !== undefined; id = pending.pop()) {
      const read = this.captures.allReadBy(operations[id]);
      for (let port = 0; port < read.length; port++) {
        const producer = read[port] === NONE ? NONE : values[read[port]].producer;
        if (producer !== NONE && enters(producer)) pending.push(producer);
      }
    }
  }
}
