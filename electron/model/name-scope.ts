import type { MutableValue } from './rows';

/** The values that a graph defines, inside those of the graphs that enclose it. */
export class NameScope {
  private readonly values = new Map<string, MutableValue>();

  constructor(private readonly outer?: NameScope) {}

  define(value: MutableValue): MutableValue {
    this.values.set(value.name, value);
    return value;
  }

  own(name: string): MutableValue | undefined {
    return this.values.get(name);
  }

  find(name: string): MutableValue | undefined {
    return this.values.get(name) ?? this.outer?.find(name);
  }
}
