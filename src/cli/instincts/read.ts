import { displayPath } from '../../base/paths.ts';
import { count } from '../../base/words.ts';
import { confidenceOf, dateOf, type Instinct } from '../../learn/instinct.ts';
import { tackCommand, terminalOf } from '../command.ts';
import { bold, dim, table, yellow } from '../style.ts';
import type { Terminal } from '../terminal.ts';
import { ID, onShelves, scopeOption } from './shared.ts';

export async function showStatus(terminal: Terminal, all = false) {
  const { host } = terminal;
  const [{ inEffect }, { chooseForStart, sentenceOf }, { isWithheld }] = await Promise.all([
    import('../../learn/shelf.ts'),
    import('../../learn/use.ts'),
    import('../../learn/screen.ts'),
  ]);
  const shelves = await onShelves(terminal, (open) => open);
  const atStart = chooseForStart(host, shelves);
  const instincts = inEffect(shelves)
    .map((instinct) => ({
      ...instinct,
      confidence: confidenceOf(instinct, host.now()),
      atStart: atStart.includes(instinct),
      withheld: isWithheld(instinct),
    }))
    .sort((a, b) => Number(b.atStart) - Number(a.atStart) || b.confidence - a.confidence);
  const problems = [...shelves.own.problems.values(), ...shelves.global.problems.values()];
  for (const problem of problems) terminal.warn(problem);
  const isQuiet = ({ status, cue }: Instinct) =>
    status === 'rejected' || (cue?.kind === 'pair' && status !== 'pending');
  const listed = all ? instincts : instincts.filter((instinct) => !isQuiet(instinct));
  const lines = listed.flatMap((instinct) => {
    const { confidence, id, scope, status, withheld, cue } = instinct;
    const marks = [
      scope === 'global' && 'global',
      status !== 'active' && status,
      instinct.atStart && 'told at start',
      cue?.kind === 'fix' && cue.disproved && 'disproved',
      withheld && 'withheld: it would widen a permission',
    ];
    return [
      `${confidence.toFixed(2)}  ${bold(id)}  ${yellow(marks.filter(Boolean).join(', '))}`,
      `      ${sentenceOf(instinct)}`,
    ];
  });
  const pairs = instincts.filter((instinct) => isQuiet(instinct) && instinct.status !== 'rejected').length;
  const rest = all
    ? []
    : [
        pairs > 0 && count(pairs, 'pair of files', 'pairs of files'),
        instincts.length - listed.length > pairs && 'those rejected',
      ].filter(Boolean);
  if (rest.length > 0) lines.push(dim(`--all ${listed.length > 0 ? 'also ' : ''}lists ${rest.join(' and ')}.`));
  if (listed.some(({ status }) => status === 'pending'))
    lines.push('Pending ones are not used until `tack instincts accept <id>`.');
  terminal.result(
    { project: shelves.own.id, folder: shelves.own.folder, instincts, problems },
    () =>
      lines.join('\n') ||
      'Nothing learnt here yet. Instincts come from your corrections, from commands that needed a second try, and from habits. `tack instincts add` writes one down.',
  );
}

export const status = tackCommand('status', {
  summary: 'List the instincts that hold here, strongest first',
  example: 'tack instincts status --all',
})
  .alias('list')
  .action((_, command) => showStatus(terminalOf(command), (command.optsWithGlobals() as { all?: boolean }).all));

export const show = tackCommand('show', {
  summary: 'Show an instinct and its evidence',
  example: 'tack instincts show pnpm-not-npm',
})
  .argument('<id>', ID)
  .addOption(scopeOption('which of two with the same id'))
  .action(async (id, { scope }, command) => {
    const terminal = terminalOf(command);
    const { findInstinct } = await import('../../learn/review.ts');
    const shelves = await onShelves(terminal, (open) => open);
    const found = findInstinct(shelves, id, scope);
    const file = (found.scope === 'global' ? shelves.global : shelves.own).fileOf(found.id);
    const instinct = { ...found, confidence: confidenceOf(found, terminal.host.now()), file };
    const rows = [
      ['Trigger', instinct.trigger],
      ['Action', instinct.action],
      [
        'Confidence',
        `${instinct.confidence.toFixed(2)} (${found.confirmations} for, ${found.contradictions} against, last seen ${dateOf(found.lastSeen)})`,
      ],
      ['Hints', `${found.followed} followed, ${found.ignored} not`],
      ['Kind', `${found.status}, ${found.scope}, ${found.domain}, from ${found.source}`],
      ['File', displayPath(terminal.host, file)],
    ];
    terminal.result({ instinct }, () =>
      [bold(found.id), table(rows), ...found.evidence.map((line) => `- ${line}`), found.notes].join('\n').trim(),
    );
  });

export const projects = tackCommand('projects', {
  summary: 'List the projects that have instincts',
  example: 'tack instincts projects',
}).action(async (_, command) => {
  const terminal = terminalOf(command);
  const { GLOBAL, Shelf, shelfIds } = await import('../../learn/shelf.ts');
  const found = [...shelfIds(terminal.host), GLOBAL].flatMap((id) => {
    const { all, folder } = new Shelf(terminal.host, id);
    const name = all.find(({ extra }) => extra.project_name)?.extra.project_name ?? '';
    return all.length > 0 ? { id, name, instincts: all.length, folder } : [];
  });
  terminal.result(
    { projects: found },
    () =>
      table(found.map(({ id, name, instincts }) => [id, name, count(instincts, 'instinct')])) ||
      'No project has instincts yet. `tack instincts add` writes one down.',
  );
});
