import { count } from '../../base/words.ts';
import { type Finding, presentable } from '../../scan/finding.ts';
import type { FileFix } from '../../scan/fix.ts';
import { coverage, NOTHING_READ, type Report, tally } from '../../scan/report/report.ts';
import { bold, cyan, dim, green, red, yellow } from '../style.ts';

const TONES = { critical: red, high: red, medium: yellow, low: dim };
const BRIEF = 12;

const place = ({ file, line }: Pick<Finding, 'file' | 'line'>) => cyan(`${presentable(file, 500)}:${line}`);

const gradeText = (grade: string) => bold(({ A: green, B: yellow, C: yellow }[grade] ?? red)(grade));

export function scanText(report: Report, verbose: boolean): string {
  const listed = (title: string, lines: string[]) => {
    const shown = verbose ? lines : lines.slice(0, BRIEF);
    const more =
      lines.length > shown.length ? [dim(`and ${lines.length - shown.length} more; --verbose lists all`)] : [];
    return lines.length > 0 ? [[bold(title), ...shown, ...more].join('\n  ')] : [];
  };
  const isBrief = !verbose && report.findings.length > BRIEF;
  const findings = report.findings.filter(({ severity }) => !isBrief || severity !== 'low');
  const fixable = report.findings.filter((finding) => finding.fixable).length;
  const summary = report.grade
    ? [
        `${bold('Grade')} ${gradeText(report.grade)} (${report.score}/100). ${tally(report)} ${coverage(report)}`,
        ...(findings.length < report.findings.length ? ['Low findings are shown with --verbose.'] : []),
        ...(fixable > 0
          ? [`${count(fixable, 'finding')} can be repaired with --fix, which shows the changes first.`]
          : []),
      ]
    : [
        `${NOTHING_READ} Looked in ${report.root}.`,
        ...(report.scope === 'project' ? ['Name another folder, or use --scope user.'] : []),
      ];
  return [
    ...listed(
      'Read',
      report.read.map((file) => dim(presentable(file, 500))),
    ),
    ...listed(
      'Not fully read',
      report.unread.map(({ file, reason }) => `${presentable(file, 500)}: ${reason}`),
    ),
    ...listed(
      'Suppressed',
      report.suppressed.map((finding) => `${place(finding)} ${finding.rule}: ${finding.reason}`),
    ),
    ...findings.map((finding) =>
      [
        `${TONES[finding.severity](bold(finding.severity))} ${finding.message} ${dim(`[${finding.rule}]`)}`,
        `${place(finding)}  ${finding.evidence}`,
        dim(`Fix: ${finding.fix}`),
      ].join('\n  '),
    ),
    summary.join('\n'),
  ].join('\n\n');
}

export function fixesText(changes: FileFix['changes']): string {
  if (changes.length === 0) return 'Nothing can be repaired automatically.';
  return [
    bold('Repairs'),
    ...changes.map((change) => `${place(change)}  ${change.evidence}\n    ${green(change.action)}`),
  ].join('\n  ');
}
