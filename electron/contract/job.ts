/**
 * Work that may take long. It yields how far it is, from 0 to 1, every few milliseconds, so that
 * whoever runs it can show progress, answer other questions meanwhile, or drop it.
 */
export type Job<Result> = Generator<number, Result, undefined>;
