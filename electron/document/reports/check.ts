import { SEVERITIES, groupsOf, type Finding } from '../../analysis/checks/finding';
import { hasData } from '../../analysis/weights/stored';
import type { CheckOptions } from '../../contract/checks-api';
import { UNCHECKED_WEIGHTS, describeAllClear, describeUnchecked } from '../../contract/checks-api';
import type { Job } from '../../contract/job';
import type { ReportFormat, Report } from '../../contract/reports-api';
import { counted, printable } from '../../contract/wording';
import { toJson } from '../../export/text';
import { explaining } from '../../model/job';
import type { Analyses } from '../analyses';
import type { Paths } from '../paths';

const MAX_PER_RULE = 20;

export function* checkReport(
  analyses: Analyses,
  format: ReportFormat,
  options: CheckOptions,
  isStrict: boolean,
): Job<Report> {
  const { model, paths } = analyses;
  const { supported } = options;
  if (supported) yield* explaining(`cannot use ${supported.file}`, analyses.attachment(supported));
  const { findings, unchecked: parts } = yield* analyses.checks(options);
  const skipsWeights = !options.readsWeights && model.values.some(hasData);
  const unchecked = skipsWeights ? [...parts, UNCHECKED_WEIGHTS] : parts;
  const hasFindings = findings.some(({ severity }) => isStrict || severity !== 'info');
  if (format !== 'json') return { text: asText(findings, unchecked, paths), hasFindings };
  const messages = unchecked.length > 0 ? [describeUnchecked(unchecked)] : [];
  return { text: asJson(findings, paths), messages, hasFindings };
}

function asJson(findings: readonly Finding[], paths: Paths): string {
  return toJson(
    findings.map(({ rule, severity, message, advice, source, element, others }) => ({
      rule,
      severity,
      message,
      advice,
      source,
      path: paths.textOf(element),
      otherPaths: others.map((other) => paths.textOf(other)),
    })),
  );
}

function asText(findings: readonly Finding[], unchecked: readonly string[], paths: Paths): string {
  const describe = ({ rule, severity, message, advice, element }: Finding): string[] => {
    const place = element.kind === 'model' ? '' : ` at ${paths.textOf(element)}`;
    return [`${severity}: ${rule}${place}`, `  ${message}`, `  ${advice}`, ''];
  };
  const entries = groupsOf(findings, ({ rule }) => rule).flatMap((alike) => {
    const shown = alike.slice(0, MAX_PER_RULE).map(describe);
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
