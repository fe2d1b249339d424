// The functions, blocks and statements of MIL text, read into the messages of a binary model.
import type { AttributeProto, BindingProto, BlockProto, FunctionProto } from '../messages';
import type { NamedTypeProto, OperationProto, ProgramProto } from '../messages';
import { specificationVersionOf } from '../properties';
import { parseLiteral, parseType } from './literals';
import type { Scanner } from './scanner';

export class ProgramParser {
  /** `modelFolder` is where this program's own folder lies in the whole model. */
  constructor(
    private readonly scanner: Scanner,
    private readonly modelFolder: string,
  ) {}

  program(): ProgramProto {
    const { scanner } = this;
    scanner.expect('program');
    scanner.between('()', () => scanner.word('a version'));
    const attributes = this.attributes();
    const functions = this.untilClosed(() => {
      scanner.expect('func');
      return { key: scanner.word(), value: this.function() };
    });
    if (!scanner.isAtEnd) throw scanner.error('nothing');
    return { attributes, functions };
  }

  private function(): FunctionProto {
    const { scanner } = this;
    const opset = opsetOf(scanner.between('<>', () => scanner.word('an opset')));
    const inputs = scanner.list('()', () => this.namedType());
    const attributes = this.attributes();
    const blockSpecializations = [{ key: opset, value: this.body() }];
    scanner.take(';');
    return { opset, inputs, attributes, blockSpecializations };
  }

  private body(): BlockProto {
    const { scanner } = this;
    const operations = this.untilClosed(() => this.operation());
    scanner.expect('->');
    return { operations, outputs: scanner.list('()', () => scanner.word()) };
  }

  private operation(): OperationProto {
    const { scanner } = this;
    const outputs: NamedTypeProto[] = [];
    if (!scanner.seesWordBefore('(')) {
      do outputs.push(this.namedType());
      while (scanner.take(','));
      scanner.expect('=');
    }
    const type = scanner.word('an operator');
    const inputs = scanner.list('()', () => ({
      key: this.key(),
      value: {
        arguments: scanner.sees('(') ? scanner.list('()', () => this.binding()) : [this.binding()],
      },
    }));
    const attributes = this.attributes();
    const blocks = this.blocks();
    if (blocks.length > 0) attributes.push(...this.attributes());
    if (!scanner.take(';') && blocks.length === 0) throw scanner.error('“;”');
    return { type, inputs, outputs, attributes, blocks };
  }

  /** No documentation gives their syntax. Each is read as a function without its keyword and opset. */
  private blocks(): BlockProto[] {
    const { scanner } = this;
    const blocks: BlockProto[] = [];
    while (
      scanner.sees('(') ||
      scanner.sees('{') ||
      (scanner.sees('block') && scanner.seesWordBefore('({'))
    ) {
      if (scanner.sees('block')) scanner.word();
      const inputs = scanner.sees('(') ? scanner.list('()', () => this.namedType()) : [];
      blocks.push({ inputs, attributes: this.attributes(), ...this.body() });
      scanner.take(',');
    }
    return blocks;
  }

  private binding(): BindingProto {
    const { scanner } = this;
    return scanner.seesWordBefore('(<')
      ? { value: parseLiteral(scanner, this.modelFolder) }
      : { name: scanner.word() };
  }

  private attributes(): AttributeProto[] {
    const { scanner } = this;
    if (!scanner.sees('[')) return [];
    return scanner.list('[]', () => ({
      key: this.key(),
      value: parseLiteral(scanner, this.modelFolder),
    }));
  }

  private namedType(): NamedTypeProto {
    return { type: parseType(this.scanner), name: this.scanner.word() };
  }

  private key(): string {
    const key = this.scanner.word();
    this.scanner.expect('=');
    return key;
  }

  private untilClosed<T>(item: () => T): T[] {
    return this.scanner.between('{}', () => {
      const items: T[] = [];
      while (!this.scanner.sees('}')) items.push(item());
      return items;
    });
  }
}

/** The text names an opset by its iOS, such as `ios17`, and a package by Core ML's version. */
function opsetOf(word: string): string {
  const version = specificationVersionOf(word.replace('ios', ''));
  return version ? `CoreML${version - 1}` : word;
}
