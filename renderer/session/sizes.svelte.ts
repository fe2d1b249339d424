import { NO_ASSUMPTIONS, type Assumptions } from '$contract/assumptions';
import type { TypesReport } from '$contract/types-api';
import { asSentence } from '$contract/wording';
import { notices } from '../app/notices.svelte';
import { Work } from '../app/work.svelte';
import type { Session } from './session.svelte';

/** The sizes that the user has set, and what the document made of them. */
export class Sizes {
  assumptions = $state.raw<Assumptions>(NO_ASSUMPTIONS);
  /** It stays while the next is worked out. Whatever depends on types is asked again with each. */
  report = $state.raw<TypesReport>();
  readonly work = new Work<TypesReport>();

  constructor(private readonly session: Session) {}

  get areSet(): boolean {
    const { inputs, symbols } = this.assumptions;
    return Object.keys(inputs).length + Object.keys(symbols).length > 0;
  }

  /** Undefined leaves it open again. */
  setSymbol(name: string, size: number | undefined): Promise<void> {
    const { inputs, symbols } = this.assumptions;
    return this.assume({ inputs, symbols: withEntry(symbols, name, size) });
  }

  setInput(name: string, shape: readonly number[] | undefined): Promise<void> {
    const { inputs, symbols } = this.assumptions;
    return this.assume({ inputs: withEntry(inputs, name, shape), symbols });
  }

  async assume(assumptions = this.assumptions): Promise<void> {
    const { session, work } = this;
    this.assumptions = assumptions;
    const report = await work.follow(session.document.types.assume(assumptions));
    if (work.state.phase === 'failed') notices.warn(asSentence(work.state.cause));
    if (!report) return;
    this.report = report;
    await session.refresh();
  }
}

function withEntry<Value>(
  record: Readonly<Record<string, Value>>,
  name: string,
  value: Value | undefined,
): Record<string, Value> {
  const others = Object.entries(record).filter(([key]) => key !== name);
  return Object.fromEntries(value === undefined ? others : [...others, [name, value]]);
}
