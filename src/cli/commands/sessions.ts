import { TackError } from '../../base/errors.ts';
import { currentBranch } from '../../base/git.ts';
import { displayFromHome } from '../../base/paths.ts';
import { findProject } from '../../base/project.ts';
import { ago } from '../../base/time.ts';
import { count, oneLine } from '../../base/words.ts';
import { resumeCommand } from '../../harness/resume.ts';
import { tackCommand, terminalOf } from '../command.ts';
import { bold, dim, table } from '../style.ts';
import type { Terminal } from '../terminal.ts';
import { whole } from '../values.ts';

const IN_FULL = { scale: 25 };
const ID_ARGUMENT = 'its id, or the start of it (default: the last useful one)';

async function load({ host }: Terminal) {
  const [{ withSessions }, describe] = await Promise.all([
    import('../../memory/sessions/records.ts'),
    import('../../memory/sessions/describe.ts'),
  ]);
  const { mainRoot, repository } = findProject(host);
  const choose = (id: string | undefined) =>
    withSessions(host, 'read', (records) => {
      const branch = repository && currentBranch(repository);
      const session = id ? records.find(mainRoot, id) : records.lastUseful(mainRoot, branch, { anyBranch: true });
      if (session) return session;
      throw new TackError('No conversation in this project has done anything to come back to.', {
        hint: 'Summaries are kept by hooks; `tack doctor` shows whether they run.',
      });
    });
  return { ...describe, withSessions, mainRoot, choose };
}

async function listSessions(terminal: Terminal, { limit = 20, all = false }: { limit?: number; all?: boolean }) {
  const { host } = terminal;
  const { withSessions, mainRoot } = await load(terminal);
  const sessions = withSessions(host, 'read', (records) => records.list(all ? undefined : mainRoot, limit));
  const rows = sessions.map(({ id, harness, project, branch, updatedAt, files, requests }) => [
    // Some harnesses' ids begin with the time, so their first eight characters are not enough.
    dim(id.slice(0, 13)),
    harness,
    ...(all ? [displayFromHome(host, project)] : []),
    branch ?? '',
    ago(host.now() - updatedAt),
    count(files.length, 'file'),
    oneLine(requests[0] ?? '', 50),
  ]);
  terminal.result(
    { sessions },
    () =>
      table(rows) ||
      `No conversations yet${all ? '' : ' in this project'}. Hooks keep their summaries; \`tack doctor\` shows whether they run.`,
  );
}

async function showSession(terminal: Terminal, id: string | undefined) {
  const { choose, describeSession, sessionHeading } = await load(terminal);
  const session = choose(id);
  terminal.result({ session }, () =>
    [bold(session.id), sessionHeading(session, terminal.host.now()), ...describeSession(session, IN_FULL)].join('\n'),
  );
}

const list = tackCommand('list', {
  summary: 'List conversations, newest first',
  example: 'tack sessions list --all',
}).action((_, command) => listSessions(terminalOf(command), command.parent?.opts() ?? {}));

const show = tackCommand('show', { summary: "Show a conversation's summary", example: 'tack sessions show 3f2a' })
  .argument('[id]', ID_ARGUMENT)
  .action((id, _, command) => showSession(terminalOf(command), id));

const resume = tackCommand('resume', {
  summary: 'Hand a summary to the next conversation here, in any harness',
  example: 'tack sessions resume 3f2a && codex',
  changes: true,
})
  .argument('[id]', ID_ARGUMENT)
  .action(async (id, _, command) => {
    const terminal = terminalOf(command);
    const { choose, withSessions, describeSession, sessionHeading } = await load(terminal);
    const { framed } = await import('../../memory/start-context.ts');
    const session = choose(id);
    // An agent that runs this has the summary in front of it, so there is nobody left to hand it to.
    const pinned = !terminal.underAgent && !terminal.dryRun;
    if (pinned) withSessions(terminal.host, 'write', (records) => records.pin(session));
    const context = framed([sessionHeading(session, terminal.host.now()), ...describeSession(session, { scale: 3 })]);
    const native = resumeCommand(session.harness, session.id);
    terminal.result({ session, context, pinned, command: native }, () =>
      [
        context,
        ...(pinned ? ['', 'The next conversation that you start here, in any harness, begins with this summary.'] : []),
        ...(native && !terminal.underAgent ? [`To reopen the conversation itself: ${bold(native)}`] : []),
      ].join('\n'),
    );
  });

const forget = tackCommand('forget', {
  summary: "Delete a conversation's summary",
  example: 'tack sessions forget 3f2a',
  changes: true,
})
  .alias('remove')
  .argument('<id>', 'its id, or the start of it')
  .action(async (id, _, command) => {
    const terminal = terminalOf(command);
    const { choose, withSessions } = await load(terminal);
    const session = choose(id);
    const forgotten = !terminal.dryRun && (await terminal.confirm(`Delete the summary of ${session.id}?`));
    if (forgotten) withSessions(terminal.host, 'write', (records) => records.forget(session));
    terminal.result({ id: session.id, forgotten }, () => `${forgotten ? 'Forgot' : 'Kept'} ${session.id}.`);
  });

export default tackCommand('sessions', {
  group: 'Memory',
  summary: 'List, show and resume conversations, whichever harness held them',
  example: 'tack sessions resume',
})
  .argument('[id]', 'show this conversation')
  .option('-n, --limit <count>', 'the most to list (default: 20)', whole(1, 1_000_000))
  .option('--all', 'list those of every project')
  .action((id, options, command) =>
    id ? showSession(terminalOf(command), id) : listSessions(terminalOf(command), options),
  )
  .addCommand(list)
  .addCommand(show)
  .addCommand(resume)
  .addCommand(forget);
