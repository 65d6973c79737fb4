import { TackError } from '../../base/errors.ts';
import { displayPath } from '../../base/paths.ts';
import { findProject } from '../../base/project.ts';
import { count } from '../../base/words.ts';
import { findSite, isInstalled } from '../../install/site.ts';
import { backupFolder } from '../../migrate/backup.ts';
import { markDone } from '../../migrate/done.ts';
import { findFiles, type Installed, retireFiles } from '../../migrate/files.ts';
import { findHooks, retireHooks } from '../../migrate/hooks.ts';
import { findLeftovers } from '../../migrate/leftovers.ts';
import { moveData } from '../../migrate/migrate.ts';
import { withEccVariables } from '../../migrate/places.ts';
import { readSelections } from '../../migrate/selection.ts';
import { firstSetupJob } from '../install/setup-job.ts';
import type { Terminal } from '../terminal.ts';
import { describeMigration, type Migration } from './describe.ts';
import { restoreEcc } from './restore.ts';

interface Flags {
  retireHooks?: boolean;
  retireFiles?: boolean;
  restore?: boolean;
  trustHarness?: boolean;
  setup: boolean;
}

export async function migrateEcc(terminal: Terminal, flags: Flags): Promise<void> {
  const { underAgent } = terminal;
  const host = withEccVariables(terminal.host);
  const move = { host, project: findProject(host), underAgent, dryRun: false };
  // Hooks that were left registered would fail on every call once their scripts are gone.
  const retire = { hooks: Boolean(flags.retireHooks || flags.retireFiles), files: Boolean(flags.retireFiles) };
  if ((retire.hooks || flags.restore) && underAgent && !terminal.dryRun) {
    throw new TackError("Only a person can switch ECC's hooks off or on.", {
      hint: 'Ask the user to run this command in a separate terminal.',
    });
  }
  if (flags.restore) return restoreEcc(terminal, move);
  const hooks = findHooks(move);
  const files = findFiles(move, hooks);
  // Without a setup, nothing would write our entries again.
  if (!flags.setup) for (const one of files) if (one.withoutOurs && one.state === 'unedited') one.state = 'needed';
  const filesThatAre = (wanted: Installed['state']) =>
    files.flatMap(({ file, state }) => (state === wanted ? file : []));
  const unedited = filesThatAre('unedited');
  const plugin = unedited.some((file) => /opencode[\\/]plugins[\\/]/.test(file));
  const { selections = [], skipped = [], habits = [] } = flags.setup ? readSelections(move, hooks) : {};
  const unguarded = hooks.find(({ scope }) => !flags.setup && !isInstalled(findSite(host, scope)));
  if (retire.hooks && unguarded) {
    throw new TackError(`Nothing would take over from the hooks in ${displayPath(host, unguarded.file)}.`, {
      hint: 'Leave out --no-setup.',
    });
  }
  const jobs = selections.map((selection) => ({
    ...selection,
    job: firstSetupJob(terminal, findSite(host, selection.scope), selection.request, flags.trustHarness ?? false),
  }));
  const report = async (applied: boolean): Promise<Migration> => {
    const setups: Migration['setups'] = [];
    for (const { scope, job } of jobs) {
      const done = await (applied ? job.apply() : job.preview());
      const next = applied ? ((await job.finish?.(done)) ?? []) : [];
      const clashes = done.plan.notes.filter(({ kind }) => kind === 'clash').length;
      setups.push({
        scope,
        choice: done.choice,
        changes: done.plan.changes.length,
        clashes,
        problems: done.plan.problems,
        next,
      });
    }
    const moved = await moveData({ ...move, dryRun: !applied });
    const listed = hooks.map(({ file, hooks: entries, plugins }) => ({ file, hooks: entries.length, plugins }));
    return {
      applied,
      moved,
      setups,
      habits,
      skipped: [...skipped, ...findLeftovers(move)],
      hooks: listed,
      files: { unedited: unedited.length, kept: filesThatAre('edited'), needed: filesThatAre('needed'), plugin },
      retire,
      backup: backupFolder(host),
    };
  };
  const show = (migration: Migration) => terminal.result(migration, () => describeMigration(host, migration));

  const preview = await report(false);
  const hasWork =
    Object.values(preview.moved).some(({ added }) => added > 0) || preview.setups.some(({ changes }) => changes > 0);
  const canOffer = terminal.humanPresent && !terminal.yes && flags.setup && hooks.length + unedited.length > 0;
  if (terminal.dryRun) return show(preview);
  if (!terminal.yes && (hasWork || retire.hooks || canOffer)) {
    terminal.print(`${describeMigration(host, preview, canOffer)}\n`);
    const question = jobs.find(({ job }) => job.question)?.job.question ?? 'Go ahead?';
    if ((hasWork || retire.hooks) && !(await terminal.confirm(question))) return terminal.print('Nothing was changed.');
  }
  if (canOffer) {
    retire.hooks ||=
      hooks.length === 0 || (await terminal.confirm("Switch ECC's hooks off, so that nothing runs twice?"));
    const question = `Move ${count(unedited.length, 'unedited file')} of ECC's to ${displayPath(host, preview.backup)}?`;
    retire.files ||= retire.hooks && unedited.length > 0 && (await terminal.confirm(question));
  }
  // ECC's files go first, to free the names that both have. Its hooks are only taken out where ours can go in.
  if (preview.setups.some(({ problems }) => problems.length > 0)) Object.assign(retire, { hooks: false, files: false });
  if (retire.hooks) for (const registered of hooks) retireHooks(move, registered);
  if (retire.files) retireFiles(move, files);
  const migration = await report(true);
  markDone(move, (scope) =>
    selections.flatMap((one) => (one.scope === scope ? [...one.request.targets, ...one.request.with] : [])),
  );
  show(migration);
  if (migration.setups.some(({ problems }) => problems.length > 0)) terminal.fail();
}
