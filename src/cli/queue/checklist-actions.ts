import fs from 'node:fs';
import { errorMessage, TackError } from '../../base/errors.ts';
import { decodeStrictly, writeAtomic } from '../../base/files.ts';
import { resolvePath } from '../../base/paths.ts';
import { count } from '../../base/words.ts';
import { formatChecklist, type Item, importItems, parseChecklist } from '../../queue/checklist.ts';
import type { Job } from '../../queue/model.ts';
import { withQueue } from '../../queue/open.ts';
import { claimsWhere } from '../../queue/store.ts';
import type { Terminal } from '../terminal.ts';
import { checkedJob, checkText, jobFrame, requireNoEvent } from './make-job.ts';
import type { JobFlags } from './options.ts';
import { change, getGoing, refuseInJob, withNewQueue } from './session.ts';
import { taskTable } from './text.ts';

const NO_AGENT = { allow: [], commands: [], inputs: [], harness: undefined, model: undefined };

export async function importChecklist(terminal: Terminal, file: string, flags: JobFlags): Promise<void> {
  const { host } = terminal;
  refuseInJob(terminal);
  const items = parseChecklist(decodeStrictly(fs.readFileSync(file === '-' ? 0 : resolvePath(host, file)), file), file);
  if (items.length === 0)
    throw new TackError(`${file} holds no checklist.`, { hint: 'Write each task as `- [ ] text`.' });
  const frame = await jobFrame(host, flags);
  const jobs = new Map<Item, Job>();
  let firstPrompt: Job | undefined;
  for (const item of items.filter(({ done }) => !done)) {
    const { text, shell, note } = item;
    const kind = shell && {
      shell,
      sandbox: flags.sandbox ? { write: [] } : undefined,
      ...NO_AGENT,
      maxCostUsd: undefined,
      maxTokens: undefined,
    };
    const job = { ...frame, ...kind, text, priority: note?.priority ?? frame.priority };
    requireNoEvent(job);
    try {
      checkText(job);
    } catch (error) {
      throw new TackError(`${file}:${item.line}: ${errorMessage(error)}`, error as TackError);
    }
    // All prompts of a list have the same limits, as have all its commands, so one check stands for each kind.
    if (!shell) firstPrompt ??= await checkedJob(host, job);
    jobs.set(item, shell ? job : { ...job, harness: firstPrompt?.harness });
  }
  const command = [...jobs.values()].find(({ shell }) => shell);
  if (command) await checkedJob(host, command);
  if (terminal.interactive && !terminal.dryRun && jobs.size > 0) {
    terminal.print([...jobs.values()].map(({ shell, text }) => `  ${shell ? '$' : '-'} ${text}`).join('\n'));
    if (!(await terminal.confirm('Queue those that are new?'))) return;
  }
  await withNewQueue(terminal, async (queue) => {
    const results = await change(terminal, queue, (tx) =>
      importItems(tx, items, (item) => jobs.get(item) as Job, terminal.underAgent),
    );
    const tasks = results.flatMap(({ task, added }) => (added ? [task] : []));
    await getGoing(terminal, queue, tasks);
    const [known, ticked] = [results.length - tasks.length, items.length - results.length];
    terminal.result({ tasks, known, ticked }, () =>
      [
        ...(tasks.length > 0 ? [taskTable(tasks.slice(0, 50), host.now())] : []),
        `${terminal.dryRun ? 'Would add' : 'Added'} ${count(tasks.length, 'task')}; ${known} known already, ${ticked} ticked.`,
      ].join('\n'),
    );
  });
}

export async function exportChecklist(terminal: Terminal, file: string | undefined, { open = false }): Promise<void> {
  const unfinished = open ? `AND state NOT IN ('succeeded', 'cancelled')` : '';
  // What a schedule or route made is its own to make again, and may hold text from outside.
  const claims = await withQueue(terminal.host, (queue) =>
    claimsWhere(queue, `source IS NULL ${unfinished} ORDER BY id`),
  );
  const markdown = formatChecklist(claims);
  if (!file) return terminal.result({ markdown }, () => markdown.trimEnd());
  const target = resolvePath(terminal.host, file);
  if (!terminal.dryRun) {
    if (fs.existsSync(target) && !(await terminal.confirm(`Replace ${file}?`))) return;
    writeAtomic(target, markdown);
  }
  terminal.result(
    { file: target, tasks: claims.length },
    () => `${terminal.dryRun ? 'Would write' : 'Wrote'} ${count(claims.length, 'task')} to ${file}.`,
  );
}
