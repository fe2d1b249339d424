import { describeUnchecked } from '../contract/checks-api';
import { describeEdit, obstacleIn, parseShape } from '../contract/edits-api';
import type { Edit, EditsReport, RenameEdit } from '../contract/edits-api';
import { printable } from '../contract/wording';
import { formatTable, toJson } from '../export/text';
import { CommandError, ModelCommand, extensionOf, openModel, printBeside } from './command';
import { refusing, repeatable, run, saveTo, type OutputOptions } from './command';

interface EditOptions extends OutputOptions {
  readonly rename?: readonly string[];
  readonly input?: readonly string[];
  readonly addOutput?: readonly string[];
  readonly removeOutput?: readonly string[];
  readonly metadata?: readonly string[];
  readonly function?: string;
}

/** Other tools go by these extensions, and would not read a copy of another kind under one. */
const RESERVED_EXTENSIONS = [
  ...['onnx', 'mlmodel', 'mlpackage', 'mlmodelc', 'gz', 'tar', 'zip'],
  ...['json', 'onnxjson', 'onnxtxt', 'pbtxt', 'prototxt', 'textproto', 'txtpb'],
];

export const editCommand = new ModelCommand(
  'edit',
  'Change the interface of an ONNX or Core ML model, and save a copy. Without -o, only check it.',
  'netloupe edit model.onnx --rename input=image --input image=batch,3,224,224 -o edited.onnx',
)
  .option('--rename <old=new>', 'rename an input or an output', repeatable)
  .option('--input <name=sizes>', "set an input's sizes, such as image=batch,3,64,64", repeatable)
  .option('--add-output <value>', 'make an inner value an output', repeatable)
  .option('--remove-output <name>', 'remove an output, with what only it needed', repeatable)
  .option('--metadata <key=value>', 'set metadata; an empty value removes the key', repeatable)
  .option('--function <name>', 'edit only this function of an ML Program')
  .action(edit);

async function edit(file: string, options: EditOptions): Promise<void> {
  const document = await openModel(file);
  const { editability } = document.api.model.overview();
  if (!editability.kind) throw new CommandError(`cannot edit ${file}: ${editability.reason}`);
  const { kind } = editability;
  const extension = extensionOf(options);
  if (extension !== kind && RESERVED_EXTENSIONS.includes(extension)) {
    throw new CommandError(`cannot write ${options.output}: the copy is an .${kind}`);
  }

  const reportOn = (edits: readonly Edit[]): Promise<EditsReport> =>
    refusing(`cannot edit ${file}`, () => run('editing', document.api.edits.report(edits)));
  const edits = editsOf(options, await reportOn([]));
  const report = await reportOn(edits);
  const obstacle = obstacleIn(report);
  if (obstacle) throw new CommandError(`cannot edit ${file}: ${obstacle}`);

  if (options.output !== undefined)
    await saveTo(options.output, { what: 'edited', kind, edits }, document);
  for (const { message } of report.findings) console.error(`warning: ${printable(message)}`);
  printBeside(options.json ? asJson(edits, report) : asText(edits, report), options);
}

/** Outputs are added before any goes, and names change last, so the flags' order does not matter. */
function editsOf(options: EditOptions, { interfaces }: EditsReport): Edit[] {
  const { addOutput = [], removeOutput = [], input = [], rename = [], metadata = [] } = options;
  const functions = interfaces.map((each) => each.function);
  if (options.function !== undefined && !functions.includes(options.function)) {
    const known = functions.length > 1 ? `it has ${functions.join(', ')}` : 'it has only one';
    throw new CommandError(
      `--function ${options.function}: the model has no such function; ${known}`,
    );
  }
  const scope = options.function === undefined ? {} : { function: options.function };
  const own = interfaces.flatMap(({ inputs, outputs }) => [...inputs, ...outputs]);
  const names = [...own.map(({ name }) => name), ...addOutput];

  const renames = rename.map((text) => {
    // Either name may hold the sign too.
    const known = names.find((name) => text.startsWith(`${name}=`));
    const [from, to] = split(text, known?.length ?? text.indexOf('='), '--rename', 'OLD=NEW');
    return { kind: 'rename', from, to, ...scope } as const;
  });
  const inFile = (name: string): string =>
    names.includes(name) ? name : (renames.find(({ to }) => to === name)?.from ?? name);
  const inputs = input.map((text) => {
    const [name, sizes] = split(text, text.lastIndexOf('='), '--input', 'NAME=batch,3,64,64');
    return { name: inFile(name), shape: parseShape(sizes) };
  });
  const edits: Edit[] = [
    ...addOutput.map((name) => ({ kind: 'add-output', name, ...scope }) as const),
    ...removeOutput.map(
      (name) => ({ kind: 'remove-output', name: inFile(name), ...scope }) as const,
    ),
    ...(inputs.length > 0 ? [{ kind: 'resize', inputs } as const] : []),
    ...inTurn(renames, names),
    ...metadata.map((text) => {
      const [key, value] = split(text, text.indexOf('='), '--metadata', 'KEY=VALUE');
      return { kind: 'metadata', key, value } as const;
    }),
  ];
  if (edits.length > 0) return edits;
  throw new CommandError(
    'give an edit: --rename, --input, --add-output, --remove-output or --metadata',
  );
}

/** Orders renames so that each finds its new name free. A swap goes by way of a spare name. */
function inTurn(renames: readonly RenameEdit[], names: readonly string[]): RenameEdit[] {
  const pending = [...renames];
  const ordered: RenameEdit[] = [];
  const isBlocked = ({ from, to }: RenameEdit): boolean =>
    to !== from && names.includes(to) && pending.some((each) => each.from === to);
  while (pending.length > 0) {
    const index = pending.findIndex((each) => !isBlocked(each));
    if (index >= 0) {
      ordered.push(...pending.splice(index, 1));
      continue;
    }
    const holder = pending.findIndex(({ from }) => from === pending[0].to);
    const spare = `swapped_${ordered.length}`;
    ordered.push({ ...pending[holder], to: spare });
    pending[holder] = { ...pending[holder], from: spare };
  }
  return ordered;
}

function split(text: string, sign: number, flag: string, form: string): [string, string] {
  if (sign < 0) throw new CommandError(`${flag} ${text}: write it as ${form}`);
  return [text.slice(0, sign), text.slice(sign + 1)];
}

function asJson(edits: readonly Edit[], { outcomes, ...rest }: EditsReport): string {
  return toJson({ edits: edits.map((each, i) => ({ ...each, ...outcomes[i] })), ...rest });
}

function asText(edits: readonly Edit[], { outcomes, interfaces, unchecked }: EditsReport): string {
  const lines = edits.map((each, i) => [`${describeEdit(each)}.`, ...outcomes[i].notes].join(' '));
  const rows = interfaces.flatMap(({ function: name, inputs, outputs }) =>
    Object.entries({ input: inputs, output: outputs }).flatMap(([side, values]) =>
      values.map((value) => [...(name ? [name] : []), side, value.name, value.type]),
    ),
  );
  const remark = unchecked.length > 0 ? `${printable(describeUnchecked(unchecked))}\n` : '';
  return `${lines.map(printable).join('\n')}\n${formatTable(rows, '  ')}${remark}`;
}
