// What a pickle holds beside its tensors, for the inspector: an epoch, hyperparameters, settings.
import { isUtf8 } from 'node:buffer';
import { counted } from '../../contract/wording';
import type { ListedFolder } from '../../io/folder';
import { unlessRefused } from '../../io/input-error';
import { checkLimit } from '../../io/limits';
import { printPickled } from '../../io/pickle/print';
import { itemsOf } from '../../io/pickle/values';
import { groupBy } from '../../model/group-by';
import type { LongList, Module, Property, PropertyGroup } from '../../model/model';
import { propertyGroup, type Fact } from '../../model/properties';
import { asMetadata, opaqueFact } from '../metadata';
import type { Named, OtherEntry, PickledModule } from './contents';

const MAX_INLINE_ITEMS = 64;
const FIRST_ITEMS = 8;
const MAX_EXTRA_BYTES = 1 << 20;

/** Turns pickled values into properties, and collects the lists that are too long for one. */
export class Entries {
  readonly lists: LongList[] = [];
  private characters = 0;

  groupsOf(entries: readonly OtherEntry[]): PropertyGroup[] {
    const sections = [...groupBy(entries, ({ section }) => section)];
    const groups = sections
      .sort(([a], [b]) => Number(b === '') - Number(a === ''))
      .map(([section, inside]) => ({
        title: section ? `Entries: ${section}` : 'Entries',
        properties: inside.map(({ name, value }) =>
          this.propertyOf({ name: section ? name.slice(section.length + 1) || name : name, value }),
        ),
      }));
    return asMetadata(groups);
  }

  /** `codeOf` gives the text of a class, where the file has it. */
  modulesOf(
    modules: readonly PickledModule[],
    codeOf?: (className: string) => string | undefined,
  ): Map<string, Module> {
    return new Map(
      modules.map(({ path, className, settings }) => {
        const code = codeOf?.(className);
        const own = [{ name: 'Class', value: withoutMangling(className) }, ...settings];
        const properties = [
          { title: 'Module', properties: own.map((each) => this.propertyOf(each)) },
          ...(code ? [{ title: 'Code', properties: [{ name: 'TorchScript', value: code }] }] : []),
        ];
        return [path, { className: shortClassName(className), properties }];
      }),
    );
  }

  /** Every module as Python prints it, since one without weights has no place in the tree. */
  listOf(modules: readonly PickledModule[]): PropertyGroup[] {
    const properties = modules.map(({ path, className, settings }) => {
      const plain = settings.filter(({ value }) => value !== null).slice(0, MAX_INLINE_ITEMS);
      const printed = plain.map((setting) => `${setting.name}=${this.textOf(setting)}`);
      return {
        name: path || '(root)',
        value: `${shortClassName(className)}(${printed.join(', ')})`,
      };
    });
    return properties.length > 0 ? asMetadata([{ title: 'Modules', properties }]) : [];
  }

  private propertyOf(entry: Named): Property {
    const { name } = entry;
    const items = itemsOf(entry.value);
    if (items.length <= MAX_INLINE_ITEMS || items.some((item) => typeof item === 'object')) {
      return { name, value: this.textOf(entry) };
    }
    const plain = items.filter((item) => typeof item !== 'object');
    const id = this.lists.push({ length: items.length, read: () => plain }) - 1;
    const start = `[${items.slice(0, FIRST_ITEMS).map(printPickled).join(', ')}, …]`;
    checkLimit('pickleText', (this.characters += start.length + items.length));
    return { name, value: counted(items.length, 'item'), list: { id, start } };
  }

  private textOf({ value }: Named): string {
    const text = printPickled(value);
    checkLimit('pickleText', (this.characters += text.length));
    return text;
  }
}

/** TorchScript makes a class of its own for each module, and keeps them all in one package. */
export function withoutMangling(className: string): string {
  return className.replace(/^__torch__\.|___torch_mangle_\d+\./g, '');
}

export function shortClassName(className: string): string {
  return className.slice(className.lastIndexOf('.') + 1);
}

/** The files that an author has saved with a model, such as its labels or its configuration. */
export function extraFiles(folder: ListedFolder): PropertyGroup[] {
  const facts = ['extra', 'extra_files'].flatMap((directory) => {
    const files = folder.within(directory);
    return files.paths.map((name): Fact => {
      const file = files.open(name);
      const bytes = file.size <= MAX_EXTRA_BYTES && unlessRefused(() => file.read(0, file.size));
      return bytes && isUtf8(bytes) ? [name, bytes.toString()] : opaqueFact(name, file);
    });
  });
  return asMetadata(propertyGroup('Extra files', facts));
}
