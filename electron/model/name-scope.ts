import type { Value } from './model';

/** The values that a graph defines, inside those of the graphs that enclose it. */
export class NameScope {
  private readonly values = new Map<string, Value>();

  constructor(private readonly outer?: NameScope) {}

  define(value: Value): void {
    this.values.set(value.name, value);
  }

  own(name: string): Value | undefined {
    return this.values.get(name);
  }

  find(name: string): Value | undefined {
    return this.values.get(name) ?? this.outer?.find(name);
  }
}
