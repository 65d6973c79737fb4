import { ago } from '../../base/time.ts';
import { count, shorten } from '../../base/words.ts';
import type { ListedStep } from '../../checkpoints/history.ts';
import { agentChanges } from '../../checkpoints/model.ts';
import type { Store } from '../../checkpoints/store.ts';
import * as view from '../checkpoints/text.ts';
import { tackCommand, terminalOf } from '../command.ts';
import { dim, table } from '../style.ts';
import type { Terminal } from '../terminal.ts';
import { repeated } from '../values.ts';

const AUTHORS = { agent: '', other: 'by someone else', both: 'also by someone else' };

export default tackCommand('diff', {
  group: 'Hooks',
  summary: 'Show what an agent changed in a turn, shell edits included',
  example: 'tack diff --list',
})
  .argument(
    '[step]',
    "a number from --list; by default, the latest turn that changed something and isn't undone",
    view.stepNumber,
  )
  .option('-l, --list', 'list the turns, destructive commands and undos')
  .option('--stat', 'only the names of the files')
  .option('--file <path>', 'only this file or folder; may be repeated', repeated)
  .option('--all', 'also what you or other agents changed during the turn')
  .action(async (id, { list, stat, file, all }, command) => {
    const terminal = terminalOf(command);
    if (list) return printList(terminal);
    const { chooseChanges, chooseStep, latestStep, withHistory } = await import('../../checkpoints/history.ts');
    const { describeChanges } = await import('../../checkpoints/patch.ts');
    await withHistory(terminal.host, async (store) => {
      const step = chooseStep(store, id);
      if (!step) {
        const hint = latestStep(store, () => true) ? ' `tack diff --list` shows earlier steps.' : '';
        return terminal.result({ step: null, files: [] }, () => `No agent's changes to show.${hint}`);
      }
      const { files, patch } = await describeChanges(store, chooseChanges(store, step, { files: file, all }), !stat);
      const left = { others: view.othersFiles(step), unsaved: step.unsaved };
      terminal.result({ step: view.summaryOf(step), files, ...left, patch: stat ? undefined : patch }, () =>
        [
          view.heading(step, terminal.host.now()),
          view.fileTable(
            files,
            ({ status }) => status,
            ({ by }) => AUTHORS[by],
          ),
          ...view.caveats(step, all),
          patch && `\n${view.colourPatch(patch)}`,
        ]
          .filter(Boolean)
          .join('\n'),
      );
    });
  });

async function printList(terminal: Terminal): Promise<void> {
  const { latestFirst, NoCheckpoints, withHistory } = await import('../../checkpoints/history.ts');
  let why = '`tack hooks` shows whether checkpoints are on.';
  const oldestFirst = async (store: Store) => [...latestFirst(store)].reverse();
  const steps = await withHistory(terminal.host, oldestFirst).catch((error): ListedStep[] => {
    if (!(error instanceof NoCheckpoints)) throw error;
    why = error.hint ?? why;
    return [];
  });
  const listed = steps.map((step) => ({ ...view.summaryOf(step), files: agentChanges(step).map(({ path }) => path) }));
  const rows = steps.map((step) => [
    String(step.id),
    step.kind,
    step.harness ?? '',
    ago(terminal.host.now() - step.startedAt),
    count(agentChanges(step).length, 'file'),
    `${shorten(step.label, 60)} ${dim(view.statusOf(step)?.replace(/.+/, '($&)') ?? '')}`,
  ]);
  terminal.result({ steps: listed }, () => table(rows) || `No turn has changed a file here yet. ${why}`);
}
