import fs from 'node:fs';
import path from 'node:path';
import type { Host } from '../base/host.ts';
import { isInside } from '../base/paths.ts';
import { findProject } from '../base/project.ts';
import { count } from '../base/words.ts';
import type { Layout, Place } from '../harness/layout.ts';
import { layouts } from '../harness/targets.ts';
import { gradeOf, reportOf, scoreOf, tally } from '../scan/report/report.ts';
import { isError, scanProject } from '../scan/scan.ts';
import { loadSuppressions } from '../scan/suppressions.ts';
import { CATEGORIES, type Check, check } from './check.ts';
import { checkContext } from './context.ts';
import { checkGuards, probeOwnHooks } from './guards.ts';
import { checkQuality } from './quality.ts';

export interface Audit {
  version: 1;
  root: string;
  score: number;
  grade: string;
  harnesses: string[];
  categories: { name: Check['category']; points: number; most: number }[];
  checks: Check[];
  /** At most three, the most useful first. */
  next: { step: string; points: number }[];
}

/** Scores what a repository's setup does for an agent, whichever tool provides it. */
export async function audit(host: Host, warn: (text: string) => void): Promise<Audit> {
  const { root } = findProject(host);
  const place: Place = { host, scope: 'project', root };
  const scan = scanProject(host, root);
  const report = reportOf(scan, await loadSuppressions(host, scan, undefined, warn));
  const { findings } = report;
  const own = await probeOwnHooks(host);
  const harnesses = layouts.filter((layout) => own.proven.has(layout.name) || isConfigured(layout, place));
  const subject = { place, harnesses, scan };
  const [worst] = findings;
  const security = check(
    'security',
    'scan',
    25,
    scoreOf(findings) / 100,
    scan.read.length > 0 ? tally(report).slice(0, -1) : 'No agent configuration to scan',
    `Resolve ${count(findings.length, 'finding')} of \`tack scan\`, starting with ${worst?.rule} in ${worst?.file}:${worst?.line}.`,
  );
  const checks = [...checkContext(subject), ...checkGuards(subject, own), ...checkQuality(subject, own), security].sort(
    (a, b) => CATEGORIES.indexOf(a.category) - CATEGORIES.indexOf(b.category),
  );
  const total = (list: Check[], key: 'points' | 'most') => list.reduce((sum, item) => sum + item[key], 0);
  const categories = CATEGORIES.map((name) => {
    const members = checks.filter(({ category }) => category === name);
    return { name, points: total(members, 'points'), most: total(members, 'most') };
  });
  // An open hole comes before any improvement, whatever the points say.
  const urgency = (item: Check) => item.most - item.points + (item === security && findings.some(isError) ? 100 : 0);
  const next = checks
    .toSorted((a, b) => urgency(b) - urgency(a))
    .flatMap(({ step, points, most }) => (step ? { step, points: most - points } : []))
    .slice(0, 3);
  const score = total(checks, 'points');
  return {
    version: 1,
    root,
    score,
    grade: gradeOf(score),
    harnesses: harnesses.map(({ name }) => name),
    categories,
    checks,
    next,
  };
}

function isConfigured(layout: Layout, place: Place): boolean {
  const hooks = layout.slots(place).hooks?.file;
  return [...layout.signs(place).paths, ...(hooks ? [hooks] : [])].some(
    (file) => isInside(place.root, path.resolve(file)) && fs.existsSync(file),
  );
}
