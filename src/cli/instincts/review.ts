import { TackError, UsageError } from '../../base/errors.ts';
import { DAY_MS } from '../../base/time.ts';
import { count } from '../../base/words.ts';
import { type Instinct, idFor, newInstinct } from '../../learn/instinct.ts';
import type { Shelves } from '../../learn/shelf.ts';
import { tackCommand, terminalOf } from '../command.ts';
import type { Terminal } from '../terminal.ts';
import { duration, whole } from '../values.ts';
import { ID, onShelves, scopeOption } from './shared.ts';

const MAX_CHARS = 250;
const loadReview = () => import('../../learn/review.ts');

function report(terminal: Terminal, [would, did]: [string, string], instincts: Instinct[]) {
  const { dryRun } = terminal;
  terminal.result(
    { instincts, dryRun },
    () => instincts.map(({ id }) => `${dryRun ? `Would ${would}` : did} ${id}.`).join('\n') || `Nothing to ${would}.`,
  );
}

/** All ids are looked up before any is changed. */
async function change(
  terminal: Terminal,
  ids: string[],
  scope: Instinct['scope'] | undefined,
  work: (instinct: Instinct, shelves: Shelves) => void,
) {
  const { findInstinct } = await loadReview();
  return onShelves(terminal, (shelves) => {
    const found = ids.map((id) => findInstinct(shelves, id, scope));
    for (const instinct of found) work(instinct, shelves);
    return found;
  });
}

export const add = tackCommand('add', {
  summary: "Write an instinct down. An agent's waits for you to accept it",
  example: 'tack instincts add --trigger "when changing the schema" --action "Run make generate."',
  changes: true,
})
  .requiredOption('--trigger <text>', 'when it applies')
  .requiredOption('--action <text>', 'what to do then')
  .option('--domain <name>', 'such as testing, git or workflow', 'general')
  .option('--evidence <text>', 'what showed it')
  .action(async ({ trigger, action, domain, evidence = '' }, command) => {
    const terminal = terminalOf(command);
    const [{ screenText }, { isWithheld }, { takeIn }, { accept }] = await Promise.all([
      import('../../memory/screen.ts'),
      import('../../learn/screen.ts'),
      import('../../learn/exchange.ts'),
      loadReview(),
    ]);
    for (const [field, text] of Object.entries({ trigger, action, domain, evidence })) {
      screenText(field, text);
      if (text.length > MAX_CHARS || (!text.trim() && field !== 'evidence')) {
        throw new UsageError(`--${field} must have 1 to ${MAX_CHARS} characters.`, {
          hint: 'Longer know-how belongs in `tack new skill`.',
        });
      }
    }
    const instinct = newInstinct({
      ...{ id: idFor(action, `${trigger} ${action}`), trigger, action, domain, confidence: 0.5, status: 'pending' },
      ...{
        source: terminal.underAgent ? 'agent' : 'user',
        lastSeen: terminal.host.now(),
        evidence: evidence ? [evidence] : [],
      },
    });
    if (isWithheld(instinct)) {
      throw new TackError('Not saved: an instinct cannot widen a permission.', {
        hint: "Use the harness's own permission settings, or `tack allow`.",
      });
    }
    if (!terminal.underAgent) accept(instinct, instinct.lastSeen);
    const added = await onShelves(terminal, ({ own }) => takeIn(own, instinct));
    report(terminal, ['add', 'Added'], added ? [added] : []);
    if (added?.status === 'pending')
      terminal.print(`It is not used until the user runs \`tack instincts accept ${added.id}\`.`);
  });

export const acceptCommand = tackCommand('accept', {
  summary: 'Vouch for instincts: they go to 0.9 and stop fading',
  example: 'tack instincts accept pnpm-not-npm',
  changes: true,
})
  .argument('<ids...>', ID)
  .addOption(scopeOption('which of two with the same id'))
  .action(async (ids, { scope }, command) => {
    const terminal = terminalOf(command);
    const { accept } = await loadReview();
    terminal.requirePerson('do this');
    report(
      terminal,
      ['accept', 'Accepted'],
      await change(terminal, ids, scope, (instinct) => accept(instinct, terminal.host.now())),
    );
  });

export const rejectCommand = tackCommand('reject', {
  summary: 'Stop using instincts, and never learn them again',
  example: 'tack instincts reject pnpm-not-npm',
  changes: true,
})
  .argument('<ids...>', ID)
  .addOption(scopeOption('`global` rejects a promoted one for every project'))
  .action(async (ids, { scope }, command) => {
    const terminal = terminalOf(command);
    report(terminal, ['reject', 'Rejected'], await change(terminal, ids, scope, (await loadReview()).reject));
  });

export const promoteCommand = tackCommand('promote', {
  summary: 'Make instincts hold in every project',
  example: 'tack instincts promote prefer-pnpm-to-npm',
  changes: true,
})
  .argument('[ids...]', `${ID} (default: those that hold in two projects at a mean of 0.8)`)
  .action(async (ids, _, command) => {
    const terminal = terminalOf(command);
    const [{ promote }, { promoteRipe }] = await Promise.all([loadReview(), import('../../learn/promote.ts')]);
    if (ids.length > 0) terminal.requirePerson('do this');
    const promoted =
      ids.length > 0
        ? await change(terminal, ids, undefined, (instinct, shelves) => promote(shelves, instinct))
        : await onShelves(terminal, (shelves) => promoteRipe(terminal.host, shelves, shelves.own.all));
    report(terminal, ['promote', 'Promoted'], promoted);
  });

export const prune = tackCommand('prune', {
  summary: 'Delete instincts that went unreviewed, or faded away',
  example: 'tack instincts prune --dry-run',
  changes: true,
})
  .option('--older-than <time>', 'how long without review or evidence (default: 30d)', duration)
  .option('--days <number>', 'the same, in days', whole(1, 100_000))
  .action(async ({ olderThan, days: inDays = 30 }, command) => {
    const days = olderThan === undefined ? inDays : olderThan / DAY_MS;
    const terminal = terminalOf(command);
    const { stale } = await loadReview();
    const sweep = (isReal: boolean) =>
      onShelves(terminal, ({ own, global }) =>
        [own, global].flatMap((shelf) =>
          stale(shelf, terminal.host.now(), days).filter(({ id }) => !isReal || shelf.instincts.delete(id)),
        ),
      );
    const found = await sweep(false);
    if (terminal.dryRun || found.length === 0) return report(terminal, ['prune', 'Pruned'], found);
    const isAgreed = await terminal.confirm(
      `Delete ${count(found.length, 'instinct')}: ${found.map(({ id }) => id).join(', ')}?`,
    );
    report(terminal, ['prune', 'Pruned'], isAgreed ? await sweep(true) : []);
  });
