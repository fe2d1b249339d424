import { THE_MODEL } from '../contract/element';
import { BURN_SPELLINGS, type BurnSpelling } from '../contract/outputs-api';
import { printable } from '../contract/wording';
import { toJson } from '../export/text';
import { InputError } from '../io/input-error';
import { assumptionsFrom, type AssumptionOptions } from './assumptions';
import { run, FINDINGS, elementAt, emit, ModelCommand, openModel } from './command';
import type { OutputOptions } from './command';

interface SignatureOptions extends OutputOptions, AssumptionOptions {
  readonly burn: BurnSpelling;
}

export const signatureCommand = new ModelCommand(
  'signature',
  'Print the Rust signature as Burn spells it; exit status 1 if a value has no such type.',
  'netloupe signature model.onnx --burn current',
)
  .argument('[path]', 'a function or a value, by name or path, in place of the model')
  .choice('--burn <spelling>', 'the version of Burn', BURN_SPELLINGS, '0.14')
  .sizeOptions()
  .action(printSignature);

async function printSignature(
  file: string,
  path: string | undefined,
  options: SignatureOptions,
): Promise<void> {
  const document = await openModel(file);
  const element = path === undefined ? THE_MODEL : elementAt(path, document.api);
  const types = assumptionsFrom(options, document.api);
  const { outputs } = await run('inferring', document.at({ types }));
  let rust;
  try {
    rust = await run('inferring', outputs.rust(element, options.burn));
  } catch (error) {
    if (!(error instanceof InputError)) throw error;
    console.error(
      `netloupe: ${printable(file)} has no such signature: ${printable(error.message)}`,
    );
    process.exitCode = FINDINGS;
    return;
  }
  emit(options.json ? toJson(rust) : `${rust.signature}\n`, options);
}
