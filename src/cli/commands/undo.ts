import { TackError } from '../../base/errors.ts';
import { canonicalJson } from '../../base/json.ts';
import { count } from '../../base/words.ts';
import type { ListedStep } from '../../checkpoints/history.ts';
import type { FileDiff } from '../../checkpoints/patch.ts';
import type { UndoPlan } from '../../checkpoints/undo-plan.ts';
import * as view from '../checkpoints/text.ts';
import { tackCommand, terminalOf } from '../command.ts';
import { red, table } from '../style.ts';
import { repeated } from '../values.ts';

const ACTIONS = { added: 'restore', deleted: 'remove', modified: 'revert' };
const PREVIEW_LINES = 500;

export default tackCommand('undo', {
  group: 'Hooks',
  summary: 'Take back what an agent changed in one turn, and keep the edits made since',
  example: 'tack undo --dry-run',
  changes: true,
})
  .argument(
    '[step]',
    "a number from `tack diff --list`; by default, the latest turn that isn't undone",
    view.stepNumber,
  )
  .option('--file <path>', 'only this file or folder; may be repeated', repeated)
  .option('--all', 'also what you or other agents changed during the turn')
  .option('--skip-conflicts', 'leave files with a conflict as they are, and undo the rest')
  .option('--force', 'put files with a conflict back as they were before the turn')
  .action(async (id, { file: files, all, skipConflicts, force = false }, command) => {
    const terminal = terminalOf(command);
    const { host } = terminal;
    const { chooseChanges, chooseStep, withHistory } = await import('../../checkpoints/history.ts');
    const { describeChanges } = await import('../../checkpoints/patch.ts');
    const { planUndo } = await import('../../checkpoints/undo-plan.ts');
    const { applyUndo } = await import('../../checkpoints/undo.ts');

    const preview = await withHistory(host, async (store) => {
      const step = chooseStep(store, id);
      if (!step) throw new TackError('There is no turn to undo.', { hint: '`tack diff --list` shows the steps here.' });
      const chosen = chooseChanges(store, step, { files, all });
      const plan = await planUndo(store, chosen, force, step.startedAt);
      return { step, chosen, plan, ...(await describeChanges(store, plan.changes, terminal.dryRun)) };
    });
    const { step, chosen, plan, patch } = preview;
    const { conflicts, merged } = plan;
    const data = { step: view.summaryOf(step), files: preview.files, merged, conflicts, unsaved: step.unsaved };
    const finish = (text: string, undoId?: number) =>
      terminal.result({ ...data, applied: undoId !== undefined, undoId, patch: patch || undefined }, () => text);
    terminal.print(
      [view.heading(step, host.now()), ...describePlan(plan, preview.files), ...view.caveats(step, all)].join('\n'),
    );

    if (conflicts.length > 0 && !skipConflicts) {
      terminal.fail();
      return finish(conflictAdvice(step, plan));
    }
    if (plan.changes.length === 0) return finish('There is nothing left to take back.');
    if (terminal.dryRun) return finish(`\n${view.colourPatch(shortened(patch))}`);
    // The store is not held while a person thinks, since agents need it.
    if (!(await terminal.confirm(`Undo this in ${count(plan.changes.length, 'file')}?`)))
      return finish('Nothing changed.');
    const undoId = await withHistory(host, async (store) => {
      if (canonicalJson(await planUndo(store, chosen, force, step.startedAt)) !== canonicalJson(plan)) {
        throw new TackError('Files changed after the preview, so nothing was undone.', { hint: 'Run it again.' });
      }
      const isLeft = (change: (typeof step.changes)[number]) => change.by !== 'other' && !chosen.includes(change);
      return applyUndo(store, step, plan.changes, conflicts.length > 0 || step.changes.some(isLeft));
    });
    finish(`Undone. \`tack undo ${undoId}\` brings it back.`, undoId);
  });

/** A data file that comes back would bury the rest of the preview. */
const shortened = (patch: string) =>
  patch
    .split(/^(?=diff --git )/m)
    .map((part) => {
      const lines = part.split('\n');
      const more = lines.length - 1 - PREVIEW_LINES;
      return more > 0 ? `${lines.slice(0, PREVIEW_LINES).join('\n')}\n… and ${count(more, 'more line')}\n` : part;
    })
    .join('');

function describePlan({ merged, conflicts }: UndoPlan, files: FileDiff[]): string[] {
  const note = ({ path }: FileDiff) => (merged.includes(path) ? 'later edits are kept' : '');
  return [
    view.fileTable(files, ({ status }) => ACTIONS[status], note),
    table(
      conflicts.map(({ path, reason }) => [red('conflict'), `${path}: ${reason}`]),
      '  ',
    ),
  ].filter(Boolean);
}

function conflictAdvice(step: ListedStep, { conflicts, changes }: UndoPlan): string {
  return [
    `Nothing was changed, because of ${count(conflicts.length, 'conflict')}. \`tack diff ${step.id}\` shows the step.`,
    changes.length > 0 && '  --skip-conflicts  undoes the other files only',
    conflicts.some(({ forcible }) => forcible) &&
      '  --force           puts such files back as they were before it; that can be undone too',
  ]
    .filter(Boolean)
    .join('\n');
}
