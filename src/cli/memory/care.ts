import fs from 'node:fs';
import { UsageError } from '../../base/errors.ts';
import { makePrivateFolder } from '../../base/files.ts';
import { displayPath, resolvePath } from '../../base/paths.ts';
import { count } from '../../base/words.ts';
import { SCOPES } from '../../memory/memory.ts';
import { tackCommand, terminalOf } from '../command.ts';
import { dim, green, red, table, yellow } from '../style.ts';
import { someOf } from '../values.ts';
import { authorOf, inStore, scopeOption } from './options.ts';

export const importCommand = tackCommand('import', {
  summary: "Copy in the MCP memory server's file, an ECC vault, or Markdown notes",
  example: 'tack memory import memory.jsonl',
  changes: true,
})
  .argument('[sources...]', 'files or folders (default: the notes that Claude Code keeps for this project)')
  .addOption(scopeOption('where they go (default: project, or the scope that an ECC file names)'))
  .action(async (given, { scope }, command) => {
    const terminal = terminalOf(command);
    const { host, dryRun } = terminal;
    const { importMemory } = await import('../../memory/import/import.ts');
    const { ownMemoryFolders } = await import('../../harness/own-memory.ts');
    const report = await inStore(terminal, (store) => {
      const kept = given.length > 0 ? [] : ownMemoryFolders(host, store.project);
      const sources = [...given.map((source) => resolvePath(host, source)), ...kept.map(({ folder }) => folder)];
      if (sources.length === 0) {
        throw new UsageError('No harness has kept notes for this project.', {
          hint: 'Name a file or folder to import.',
        });
      }
      terminal.progress('Importing...');
      return importMemory(store, sources, authorOf(terminal, kept[0]?.harness ?? 'import'), { scope, dryRun });
    });
    const { added, extended, unchanged, skipped, warnings } = report;
    for (const warning of warnings) terminal.warn(warning);
    terminal.result({ ...report, dryRun }, () =>
      [
        `${dryRun ? 'Would import' : 'Imported'} ${count(added, 'memory', 'memories')}; ${extended} extended, ${unchanged} already here.`,
        ...skipped.map(({ origin, reason }) => `${red('skipped')} ${displayPath(host, origin)}: ${reason}`),
      ].join('\n'),
    );
    if (skipped.length > 0) terminal.fail();
  });

export const doctor = tackCommand('doctor', {
  summary: 'Check every memory file, and show when something was last saved',
  example: 'tack memory doctor',
})
  .option('--scope <scopes>', `among ${SCOPES.join(', ')} (default: all)`, someOf(SCOPES))
  .option('--reindex', 'build the search index again')
  .action(async ({ scope, reindex }, command) => {
    const terminal = terminalOf(command);
    const { examineMemory } = await import('../../memory/doctor.ts');
    const report = await inStore(terminal, (store) => {
      if (reindex) store.discardIndex();
      return examineMemory(store, scope);
    });
    const show = (file: string) => displayPath(terminal.host, file);
    const when = (time: string | undefined) => (time ? `last saved ${time.slice(0, 16).replace('T', ' ')} UTC` : '');
    terminal.result(report, () =>
      [
        table(
          report.vaults.map(({ scope, folder, loaded, memories, lastSavedAt }) => [
            scope,
            loaded ? count(memories, 'memory', 'memories') : 'not loaded',
            when(lastSavedAt),
            dim(show(folder)),
          ]),
        ),
        `Conversation summaries: ${when(report.lastSummaryAt) || 'none yet'}`,
        ...report.findings.map(
          ({ level, path, message }) => `${(level === 'error' ? red : yellow)(level)} ${show(path)}: ${message}`,
        ),
        ...(report.findings.length === 0 ? [green('No problems.')] : []),
      ].join('\n'),
    );
    if (!report.ok) terminal.fail();
  });

export const init = tackCommand('init', {
  summary: 'Create the folders, to write memories by hand; saving needs no set-up',
  example: 'tack memory init --scope team',
  changes: true,
})
  .option('--scope <scopes>', `among ${SCOPES.join(', ')} (default: project)`, someOf(SCOPES))
  .action(async ({ scope: scopes = ['project'] as const }, command) => {
    const terminal = terminalOf(command);
    const { checkTeamPath, vaultOf } = await import('../../memory/vaults.ts');
    const { findProject } = await import('../../base/project.ts');
    const project = findProject(terminal.host);
    const vaults = scopes.map((scope) => vaultOf(terminal.host, project, scope));
    for (const { scope, folder } of terminal.dryRun ? [] : vaults) {
      if (scope !== 'team') makePrivateFolder(folder);
      else {
        checkTeamPath(project, folder);
        fs.mkdirSync(folder, { recursive: true });
      }
    }
    terminal.result({ vaults }, () =>
      table(vaults.map(({ scope, folder }) => [scope, displayPath(terminal.host, folder)])),
    );
  });
