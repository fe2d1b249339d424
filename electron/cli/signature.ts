import { Option, type Command } from 'commander';
import { typesOf } from '../analysis/types';
import { THE_MODEL } from '../contract/element';
import { BURN_SPELLINGS, type BurnSpelling } from '../contract/outputs-api';
import { printable } from '../contract/wording';
import { rustFor } from '../export/signatures/elements';
import { InputError } from '../io/input-error';
import { assumptionsFrom, withAssumptionOptions, type AssumptionOptions } from './assumptions';
import { elementAt, emit, modelCommand, openModel, toJson, withProgress } from './command';
import type { OutputOptions } from './command';

interface SignatureOptions extends OutputOptions, AssumptionOptions {
  readonly burn: BurnSpelling;
}

const NO_SPELLING = 1;

export function signatureCommand(): Command {
  const command = modelCommand(
    'signature',
    'Print the Rust signature as Burn spells it; exit status 1 if a value has no such type.',
    'netloupe signature model.onnx --burn current',
  )
    .argument('[path]', 'a function or a value, by name or path, in place of the model')
    .addOption(
      new Option('--burn <spelling>', 'the version of Burn')
        .choices(BURN_SPELLINGS)
        .default('0.14'),
    );
  return withAssumptionOptions(command).action(printSignature);
}

async function printSignature(
  file: string,
  path: string | undefined,
  options: SignatureOptions,
): Promise<void> {
  const document = await openModel(file);
  const { model, hierarchy } = document;
  const element = path === undefined ? THE_MODEL : elementAt(path, document);
  const typing = withProgress('inferring', typesOf(model, assumptionsFrom(options, model)));
  try {
    const rust = rustFor(hierarchy, typing, element, options.burn);
    emit(options.json ? toJson(rust) : `${rust.signature}\n`, options);
  } catch (error) {
    if (!(error instanceof InputError)) throw error;
    console.error(
      `netloupe: ${printable(file)} has no such signature: ${printable(error.message)}`,
    );
    process.exitCode = NO_SPELLING;
  }
}
