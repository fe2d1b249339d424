/**
 * Work that may take long. It yields how far it is, from 0 to 1, every few milliseconds, so that
 * whoever runs it can show progress, answer other requests meanwhile, or cancel it by throwing into
 * it. Where it waits for work elsewhere, it yields a promise that says when to go on.
 */
export type Job<Result> = Generator<number | Promise<void>, Result, undefined>;
