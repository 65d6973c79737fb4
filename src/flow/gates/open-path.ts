import path from 'node:path';
import * as is from '../../base/shape.ts';
import type { HookContext } from '../../hooks/hook.ts';
import { statOf } from '../../safety/disk.ts';
import type { Desk } from '../desk.ts';
import type { Flow } from '../model.ts';
import { linesIn, type Measurable, measure, SMALL_LINES, sourcesIn } from '../size.ts';
import { firstTestStep, isDone, isPlanSettled, needsPlan } from '../steps.ts';

const KEY = 'flow-gates:open';

/** What a look at the whole tree found, once no file was locked. It spares the next edits that look. */
interface OpenPath {
  evidence: string;
  /** A changed test and its stamp: with the new tests taken out, their failure would no longer count. */
  test?: [file: string, stamp: string];
  /** In a flow without a plan: the source files changed so far, and at most how many lines. */
  files: string[];
  lines: number;
}

const isOpenPath = is.record<OpenPath>({
  evidence: is.string,
  test: is.optional(is.tuple(is.string, is.string)),
  files: is.strings,
  lines: is.number,
});

const evidenceOf = ({ id, size, red, baseline, planApproval }: Flow) =>
  [id, size, red?.at, baseline?.at, planApproval?.hash].join();

const stampOf = (file: string) => `${statOf(file)?.mtimeMs} ${statOf(file)?.size}`;

export function noteOpenPath(desk: Desk, coming: Measurable[], { state }: HookContext): void {
  const { flow, facts, changes, top } = desk;
  const name = flow.red?.testsHash ? changes.find(({ role }) => role === 'test')?.path : undefined;
  const isOpen =
    isPlanSettled(flow, facts) && isDone(flow, facts, firstTestStep(flow)) && (name || !flow.red?.testsHash);
  const test = name ? path.join(top, name) : undefined;
  const sources = sourcesIn([...changes, ...coming]);
  const open: OpenPath = {
    evidence: evidenceOf(flow),
    test: test === undefined ? undefined : [test, stampOf(test)],
    files: needsPlan(flow) ? [] : [...new Set(sources.map((file) => file.path))],
    lines: linesIn(sources),
  };
  state.set(KEY, isOpen ? open : undefined);
}

/** Whether these writes surely meet no gate. The caller has checked that the plan is still the approved one. */
export function isOnOpenPath(flow: Flow, coming: () => Measurable[], { state }: HookContext): boolean {
  const open = state.get(KEY, isOpenPath);
  if (open?.evidence !== evidenceOf(flow) || (open.test && stampOf(open.test[0]) !== open.test[1])) return false;
  if (needsPlan(flow)) return true;
  const sources = sourcesIn(coming());
  const files = [...new Set([...open.files, ...sources.map((file) => file.path)])];
  const lines = open.lines + linesIn(sources);
  if (files.length > 1 || lines > SMALL_LINES || needsPlan({ ...flow, size: measure(sources).size })) return false;
  return state.set(KEY, { ...open, files, lines });
}
