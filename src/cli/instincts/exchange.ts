import fs from 'node:fs';
import path from 'node:path';
import { TackError, UsageError } from '../../base/errors.ts';
import { entryAt, realTarget, writeAtomic } from '../../base/files.ts';
import { displayPath, isInside, resolvePath } from '../../base/paths.ts';
import { findProject } from '../../base/project.ts';
import { count } from '../../base/words.ts';
import { confidenceOf, isLive, MATURE } from '../../learn/instinct.ts';
import { tackCommand, terminalOf } from '../command.ts';
import { bold, dim, red, table } from '../style.ts';
import { fraction } from '../values.ts';
import { onShelves, scopeOption } from './shared.ts';

export const importCommand = tackCommand('import', {
  summary: "Take in instincts from a teammate's export or ECC's files",
  example: 'tack instincts import team-instincts.yaml',
  changes: true,
})
  .argument('<sources...>', 'files, or folders of them')
  .addOption(scopeOption('where they go (default: project)'))
  .option('--min-confidence <number>', 'leave out weaker ones', fraction)
  .action(async (sources, { scope, minConfidence = 0 }, command) => {
    const terminal = terminalOf(command);
    const { host, dryRun, underAgent } = terminal;
    const [{ readInstincts, takeIn }, { sentenceOf }] = await Promise.all([
      import('../../learn/exchange.ts'),
      import('../../learn/use.ts'),
    ]);
    const read = sources.map((source) => {
      if (fs.existsSync(resolvePath(host, source))) return readInstincts(resolvePath(host, source), host.now());
      throw new UsageError(`${source} does not exist.`, {
        hint: 'Name a file or folder. Download an address first, and read it.',
      });
    });
    const incoming = read.flatMap(({ instincts }) => instincts).filter(({ confidence }) => confidence >= minConfidence);
    const skipped = read.flatMap((source) => source.skipped);
    const added = await onShelves(terminal, ({ own, global }) =>
      incoming.flatMap((instinct) => {
        // A file cannot vouch for itself, and neither can an agent.
        const status = isLive(instinct) ? (underAgent ? 'pending' : 'active') : instinct.status;
        return takeIn(scope === 'global' ? global : own, { ...instinct, status, lastSeen: host.now() }) ?? [];
      }),
    );
    terminal.result({ added, unchanged: incoming.length - added.length, skipped, dryRun }, () =>
      [
        ...added.map((instinct) => `${bold(instinct.id)}  ${sentenceOf(instinct)}`),
        ...skipped.map(({ origin, reason }) => `${red('skipped')} ${displayPath(host, origin)}: ${reason}`),
        `${dryRun ? 'Would import' : 'Imported'} ${count(added.length, 'instinct')}${underAgent ? ', for the user to accept' : ''}; ${incoming.length - added.length} already here.`,
      ].join('\n'),
    );
    if (skipped.length > 0) terminal.fail();
  });

export const exportCommand = tackCommand('export', {
  summary: 'Print the instincts in use as one file, which ECC reads too',
  example: 'tack instincts export --min-confidence 0.7 --output team-instincts.yaml',
  changes: true,
})
  .option('-o, --output <file>', 'write to this file')
  .addOption(scopeOption('only these (default: both)'))
  .option('--domain <name>', 'only this domain')
  .option('--min-confidence <number>', 'leave out weaker ones', fraction)
  .option('--evidence', 'include the evidence, which quotes your prompts and commands')
  .action(async ({ output, scope, domain, minConfidence = 0, evidence = false }, command) => {
    const terminal = terminalOf(command);
    const { host, dryRun } = terminal;
    const [{ formatExport }, { inEffect }] = await Promise.all([
      import('../../learn/exchange.ts'),
      import('../../learn/shelf.ts'),
    ]);
    const all = await onShelves(terminal, (shelves) =>
      scope ? shelves[scope === 'global' ? 'global' : 'own'].all : inEffect(shelves),
    );
    const chosen = all.filter(
      (one) => isLive(one) && confidenceOf(one, host.now()) >= minConfidence && (!domain || one.domain === domain),
    );
    if (chosen.length === 0)
      throw new TackError('There is no such instinct to export.', { hint: 'See `tack instincts --all`.' });
    const text = formatExport(chosen, host.now(), evidence);
    const ids = chosen.map(({ id }) => id);
    if (output === undefined) return terminal.result({ ids, text }, () => text.trimEnd());
    const file = resolvePath(host, output);
    const written = !dryRun && (!entryAt(file) || (await terminal.confirm(`Replace ${output}?`)));
    if (written) writeAtomic(file, text);
    terminal.result(
      { ids, file, written },
      () => `${written ? 'Wrote' : 'Would write'} ${count(ids.length, 'instinct')} to ${displayPath(host, file)}.`,
    );
  });

export const evolveCommand = tackCommand('evolve', {
  summary: 'Turn mature instincts into draft skills, commands and agents',
  example: 'tack instincts evolve --generate',
  changes: true,
})
  .argument('[names...]', 'only these drafts')
  .option('--generate', 'write the drafts to .tack/drafts/, where nothing loads them')
  .action(async (names, { generate }, command) => {
    const terminal = terminalOf(command);
    const { host } = terminal;
    const [{ evolve, DRAFTS }, { usable }, { isWithheld }] = await Promise.all([
      import('../../learn/evolve.ts'),
      import('../../learn/use.ts'),
      import('../../learn/screen.ts'),
    ]);
    const mature = (await onShelves(terminal, (shelves) => usable(shelves, MATURE, host.now()))).filter(
      (one) => !isWithheld(one),
    );
    const all = evolve(mature, host.now());
    const unknown = names.find((name) => !all.some((draft) => draft.name === name));
    if (unknown)
      throw new UsageError(`There is no draft "${unknown}".`, { hint: '`tack instincts evolve` lists them.' });
    const { root } = findProject(host);
    const drafts = all
      .filter(({ name }) => names.length === 0 || names.includes(name))
      .map((draft) => {
        const file = path.join(root, draft.file);
        if (!isInside(root, realTarget(file)))
          throw new TackError(`${DRAFTS} links to outside the project.`, { hint: 'Replace the link with a folder.' });
        const state = entryAt(file) ? 'kept' : generate && !terminal.dryRun ? 'written' : 'proposed';
        if (state === 'written') writeAtomic(file, draft.content);
        return { ...draft, state };
      });
    const rows = drafts.map(({ kind, name, instincts, confidence, file, state }) => [
      kind,
      bold(name),
      `${count(instincts.length, 'instinct')} at ${confidence.toFixed(2)}`,
      state === 'proposed' ? '' : dim(`${state} ${file}`),
    ]);
    const next = drafts.some(({ state }) => state === 'proposed')
      ? `--generate writes them to ${DRAFTS}/.`
      : `Review them, move those you want from ${DRAFTS}/ to the same place under .tack/, and run \`tack sync\`.`;
    terminal.result({ mature: mature.length, drafts }, () =>
      drafts.length > 0
        ? `${table(rows)}\n${next}`
        : `Nothing to draft from ${count(mature.length, 'mature instinct')}. It takes three at 0.7 or more, with two alike or a workflow among them.`,
    );
  });
