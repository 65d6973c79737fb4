import path from 'node:path';
import { displayPath, isInside } from '../../base/paths.ts';
import { count } from '../../base/words.ts';
import { itemId, KINDS, ofKind } from '../../catalog/item.ts';
import { estimateTokens } from '../../catalog/tokens.ts';
import { groupBy } from '../../install/entries.ts';
import type { Change, Plan } from '../../install/plan.ts';
import type { Setup } from '../../setup/plan.ts';
import { bold, cyan, dim, green, red, table, yellow } from '../style.ts';

const actionOf = ({ before, after }: Change) => (!before ? 'create' : after ? 'update' : 'remove');
const SIGNS = { create: green('+'), update: yellow('~'), remove: red('-') };
const shown = ({ site }: Plan, file: string) => displayPath({ ...site.host, cwd: site.root }, file);

function tokensByTarget({ layouts, output }: Setup): Record<string, number> {
  const textOf = (name: string) => output.alwaysOn.flatMap(({ target, text }) => (target === name ? text : []));
  return Object.fromEntries(layouts.map(({ name }) => [name, estimateTokens(textOf(name).join('\n'))]));
}

export function setupData(setup: Setup) {
  const { choice, stacks, packageManager, selection, plan } = setup;
  return {
    scope: plan.site.scope,
    root: plan.site.root,
    targets: choice.targets,
    profile: choice.profile,
    stacks,
    packageManager,
    items: selection.items.map(itemId),
    hooks: selection.hooks && choice.targets.length > 0,
    alwaysOnTokens: tokensByTarget(setup),
    withheld: setup.withheld.map((file) => shown(plan, file)),
  };
}

export async function planData(plan: Plan, withDiffs: boolean) {
  const diffOf = withDiffs ? (await import('../../install/diff.ts')).diffOf : undefined;
  const changes = plan.changes.map((change) => {
    const name = shown(plan, change.file);
    return { action: actionOf(change), path: name, diff: diffOf?.(change, name) };
  });
  return { changes, notes: plan.notes, problems: plan.problems };
}

export function describeSetup(setup: Setup): string {
  const { layouts, selection, plan } = setup;
  const { scope, root, profile, stacks, packageManager, hooks, alwaysOnTokens } = setupData(setup);
  const kinds = KINDS.flatMap((kind) => {
    const { length } = ofKind(selection.items, kind);
    return length > 0 ? count(length, kind === 'mcp' ? 'MCP server' : kind) : [];
  });
  const home = { ...plan.site.host, cwd: plan.site.host.home };
  const rows = [
    scope === 'user' ? ['Scope', 'all your projects'] : ['Project', displayPath(home, root)],
    ['Stack', `${stacks.join(', ')}${packageManager ? ` (${packageManager})` : ''}`.trim()],
    ['Profile', `${profile}: ${[...kinds, ...(hooks ? ['hooks'] : [])].join(', ') || 'nothing'}`],
    ...layouts.map(({ name, title }) => [
      title,
      `about ${count(alwaysOnTokens[name] ?? 0, 'token')} of ours in every conversation`,
    ]),
  ];
  if (ofKind(selection.items, 'mcp').length > 0)
    rows.push(['', dim('MCP tools add to that: `tack budget` counts them.')]);
  return table(rows.flatMap(([label = '', text]) => (text ? [[bold(label), text]] : [])));
}

const MAX_LISTED = 3;

/** Each shared file by name, and our own files by folder. */
export function describeChanges(plan: Plan): string {
  const { root } = plan.site;
  const groupOf = ({ file, shared }: Change) => {
    const parts = shown(plan, file).split('/');
    const kindFolder = parts.findIndex((part) => /^(skills|agents|commands|rules)$/.test(part));
    return shared || kindFolder < 0 ? parts.join('/') : `${parts.slice(0, kindFolder + 1).join('/')}/`;
  };
  const rows = [...groupBy(plan.changes, (change) => `${groupOf(change)}\0${actionOf(change)}`)]
    .sort(([a], [b]) => (a < b ? -1 : 1))
    .flatMap(([, changes]) => {
      const first = changes[0] as Change;
      const sign = SIGNS[actionOf(first)];
      if (changes.length > MAX_LISTED) return [[`${sign} ${groupOf(first)}`, dim(count(changes.length, 'file'))]];
      return changes.map(({ file, real, shared, before, after }) => {
        const isLinked = path.basename(real) !== path.basename(file) || (isInside(root, file) && !isInside(root, real));
        const remark = isLinked ? `links to ${shown(plan, real)}` : shared && before && after ? 'only our entries' : '';
        return [`${sign} ${shown(plan, file)}`, remark && dim(remark)];
      });
    });
  return table(rows, '  ');
}

export function describeNotes({ notes, problems }: Plan): string {
  return [
    ...notes.map(({ kind, message }) => `${kind === 'info' ? cyan('note:') : yellow('note:')} ${message}`),
    ...problems.map((problem) => `${red('problem:')} ${problem}`),
  ].join('\n');
}

export function colourDiff(diff: string): string {
  const paint = (line: string) =>
    (/^(\+\+\+|---) /.test(line) ? bold : line[0] === '+' ? green : line[0] === '-' ? red : cyan)(line);
  return diff.replace(/^[-+@].*$/gm, paint);
}

export const paragraphs = (...parts: (string | false | undefined)[]) => parts.filter(Boolean).join('\n\n');
