import { createRequire } from 'node:module';
import { Worker } from 'node:worker_threads';
import { messageOf } from '../../contract/wording';
import { waitFor, type Job } from '../../model/job';
import type { NamedTensors, Program, RuntimeReply, RuntimeRequest } from './protocol';

/** The runtime refused a program, or died of it. The message is the runtime's own. */
export class RuntimeError extends Error {}

/** After any other error, such as a lack of memory, the runtime fails at everything. */
const ORDINARY_ERROR = /ERROR_CODE: \d+/;
const OUT_OF_MEMORY = /bad_alloc|allocat|out of memory/i;

/** A file, a line, and a function's name or its whole signature. */
const SOURCE_LOCATION = /\S*\.(cc|cpp|h):\d+ (.*?::.*?\)( const)?( \[.*?\])? |\w+ )/g;

interface Task extends Omit<RuntimeRequest, 'program'> {
  /** It is not called if the program of that key was kept. */
  readonly write: () => Job<Program>;
}

/** ONNX Runtime, in a thread that starts when it is first needed. */
export class Runtime {
  private thread: Thread | undefined;
  private readonly kept = new Set<string>();

  /** Throws a `RuntimeError`. */
  *run({ key, write, feeds, keeps }: Task, meanwhile: Job<void>): Job<NamedTensors> {
    // It starts while the program is written.
    const thread = (this.thread ??= new Thread());
    const program = this.kept.has(key) ? undefined : yield* write();
    const replied = thread.ask({ key, program, feeds, keeps });
    yield* meanwhile;
    const reply = yield* waitFor(replied);
    if (!keeps) this.kept.clear();
    if ('outputs' in reply) {
      if (keeps) this.kept.add(key);
      return reply.outputs;
    }
    if (!ORDINARY_ERROR.test(reply.error) || OUT_OF_MEMORY.test(reply.error)) this.close();
    throw new RuntimeError(reply.error);
  }

  /** This also stops a program that would never end. */
  close(): void {
    this.thread?.end();
    this.thread = undefined;
    this.kept.clear();
  }
}

/** The runtime's message as a clause, without its codes and the places in its source. */
export function reasonIn({ message }: RuntimeError): string {
  if (OUT_OF_MEMORY.test(message))
    return 'it needs more than the 4 GB of memory that the runtime has';
  const clause = (text: string): string => text.replace(/\s+/g, ' ').replace(/^ |[. ]+$/g, '');
  const whole = message.replace(/^.*?ERROR_MESSAGE: (Fatal error: )?/s, '');
  const gist = whole
    .replace(/^.*Status Message: /s, '')
    .replace(SOURCE_LOCATION, '')
    .replace(/^.*? was false\. (?=\S)/s, '')
    .replace(/ node with name ''/, '');
  // It gives no message for complex numbers.
  return clause(gist) || clause(whole) || 'the runtime does not support it, or one of its types';
}

class Thread {
  /** package.json names the built script, which tests of the source need as the app does. */
  private readonly worker = new Worker(createRequire(import.meta.url).resolve('#runtime-worker'));
  private settle: ((reply: RuntimeReply) => void) | undefined;
  private death: RuntimeReply | undefined;

  constructor() {
    const die = (cause: unknown): void => {
      this.death ??= { error: `the runtime ended: ${messageOf(cause)}` };
      this.settle?.(this.death);
    };
    this.worker.on('message', (reply: RuntimeReply) => this.settle?.(reply));
    this.worker.on('error', die).on('exit', (status) => die(`exit status ${status}`));
  }

  ask(request: RuntimeRequest): Promise<RuntimeReply> {
    if (this.death) return Promise.resolve(this.death);
    const { program } = request;
    const moved = program ? [program.model, ...program.weights.map(({ data }) => data)] : [];
    this.worker.postMessage(
      request,
      moved.map(({ buffer }) => buffer),
    );
    return new Promise((resolve) => (this.settle = resolve));
  }

  end(): void {
    void this.worker.terminate();
  }
}
