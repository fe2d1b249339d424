import type { Command } from 'commander';
import {
  checkStructure,
  checkWeights,
  parseSupported,
  uncheckedParts,
  worstFirst,
} from '../analysis/checks/checks';
import { SEVERITIES, groupsOf, type Finding } from '../analysis/checks/finding';
import type { Supported } from '../analysis/checks/supported';
import { typesOf } from '../analysis/types';
import { hasData } from '../analysis/weights/stored';
import { UNCHECKED_WEIGHTS, describeAllClear, describeUnchecked } from '../contract/checks-api';
import { counted, printable } from '../contract/wording';
import type { Document } from '../document/document';
import { readWhole } from '../io/file-source';
import { InputError } from '../io/input-error';
import { assumptionsFrom, withAssumptionOptions, type AssumptionOptions } from './assumptions';
import { Refusal, emit, modelCommand, openQuietly, toJson, withProgress } from './command';
import type { OutputOptions } from './command';

interface CheckOptions extends OutputOptions, AssumptionOptions {
  readonly supported?: string;
  readonly weights: boolean;
  readonly strict?: boolean;
}

const FINDINGS = 1;
const MOST_OF_A_RULE = 20;

export function checkCommand(): Command {
  const command = modelCommand(
    'check',
    'Find what is broken in a model. Ends with status 1 if there are errors or warnings.',
    'netloupe check model.onnx --supported ops.txt --dim batch=8',
  )
    .option('--supported <file>', 'a list of the operators that your runtime has')
    .option('--no-weights', 'leave out the rules that read all weights')
    .option('--strict', 'end with status 1 for notes too');
  return withAssumptionOptions(command).action(printFindings);
}

async function printFindings(file: string, options: CheckOptions): Promise<void> {
  const supported = options.supported === undefined ? undefined : readSupported(options.supported);
  // The warnings are among the findings.
  const document = await openQuietly(file);
  const { model } = document;
  const inference = withProgress('inferring', typesOf(model, assumptionsFrom(options, model)));
  const findings = worstFirst([
    ...withProgress('checking', checkStructure(model, inference, supported)),
    ...(options.weights ? withProgress('reading weights', checkWeights(model)) : []),
  ]);

  const unchecked = uncheckedParts(model, inference);
  if (!options.weights && model.values.some(hasData)) unchecked.push(UNCHECKED_WEIGHTS);

  const report = options.json ? asJson(findings, document) : asText(findings, unchecked, document);
  emit(report, options);
  if (options.json && unchecked.length > 0) console.error(printable(describeUnchecked(unchecked)));
  const fails = ({ severity }: Finding): boolean => options.strict || severity !== 'info';
  if (findings.some(fails)) process.exitCode = FINDINGS;
}

function readSupported(file: string): Supported {
  try {
    return parseSupported(readWhole(file));
  } catch (error) {
    throw error instanceof InputError ? new Refusal(`cannot use ${file}: ${error.message}`) : error;
  }
}

function asJson(findings: readonly Finding[], { paths }: Document): string {
  return toJson(
    findings.map(({ rule, severity, message, advice, element, others }) => ({
      rule,
      severity,
      message,
      advice,
      path: paths.textOf(element),
      otherPaths: others.map((other) => paths.textOf(other)),
    })),
  );
}

function asText(
  findings: readonly Finding[],
  unchecked: readonly string[],
  { paths }: Document,
): string {
  const describe = ({ rule, severity, message, advice, element }: Finding): string[] => {
    const place = element.kind === 'model' ? '' : ` at ${paths.textOf(element)}`;
    return [`${severity}: ${rule}${place}`, `  ${message}`, `  ${advice}`, ''];
  };
  const entries = groupsOf(findings, ({ rule }) => rule).flatMap((alike) => {
    const shown = alike.slice(0, MOST_OF_A_RULE).map(describe);
    const more = alike.length - shown.length;
    return more > 0
      ? [...shown, [`and ${more} more of ${alike[0].rule}; --json lists them all`, '']]
      : shown;
  });
  const counts = SEVERITIES.flatMap((severity) => {
    const { length } = findings.filter((finding) => finding.severity === severity);
    return length > 0 ? counted(length, severity === 'info' ? 'note' : severity) : [];
  });
  const lines = [...entries.flat(), counts.join(', ') || describeAllClear(unchecked)];
  if (unchecked.length > 0) lines.push(describeUnchecked(unchecked));
  return lines.map((line) => `${printable(line)}\n`).join('');
}
