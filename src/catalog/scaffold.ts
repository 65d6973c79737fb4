import path from 'node:path';
import { TackError } from '../base/errors.ts';
import { withoutFrontmatter } from '../base/frontmatter.ts';
import { FOLDERS, type Item, type Kind } from './item.ts';

/** Marks what the author must write. `tack lint` fails while one is left. */
export const PLACEHOLDER = 'FILL IN:';

const fill = (what: string) => `${PLACEHOLDER} ${what}`;

const TRIGGERS = `metadata:\n  triggers: "${fill('symptoms as people type them; separated by semicolons')}"`;

const MARKDOWN: Record<Exclude<Kind, 'mcp'>, { keys?: string; body: string }> = {
  skill: {
    keys: TRIGGERS,
    body: [
      fill('when to use this, in a sentence.'),
      `## Steps\n\n${fill('what a strong model gets wrong unaided: exact commands, traps, decision rules.')}`,
      `## Verify\n\n${fill('the command or observation that shows it worked.')}`,
    ].join('\n\n'),
  },
  command: {
    keys: 'argument-hint: "[what]"',
    body: `${fill('what the agent should do, and when it is done.')}\n\n$ARGUMENTS`,
  },
  agent: {
    keys: 'tools: [read, search]\ntier: balanced',
    body: fill('its one job, how to go about it, and what to report back.'),
  },
  rule: {
    keys: 'paths: ["src/**"] # Without paths, the rule is in every conversation.',
    body: `- ${fill('one thing that is always true in these files.')}`,
  },
  context: { body: fill('how to work while this context is on.') },
};

/** Where a new item goes under a folder laid out like `catalog/`, and its first text. */
export function scaffold(
  root: string,
  kind: Kind,
  name: string,
  description = fill('what it does and when to use it.'),
) {
  const folder = path.join(root, FOLDERS[kind]);
  // A JSON string is a string in YAML and in TOML.
  const quoted = JSON.stringify(description);
  if (kind === 'mcp') {
    const content = `description = ${quoted}\ncommand = "npx"\nargs = ["-y", "${fill('package@version')}"]\nenv = [] # Names of variables to pass on, never values.\n`;
    return { file: path.join(folder, `${name}.toml`), content };
  }
  const { keys, body } = MARKDOWN[kind];
  const frontmatter = [`name: ${JSON.stringify(name)}`, `description: ${quoted}`, keys].filter(Boolean).join('\n');
  const file = kind === 'skill' ? path.join(folder, name, 'SKILL.md') : path.join(folder, `${name}.md`);
  return { file, content: `---\n${frontmatter}\n---\n\n${body}\n` };
}

/**
 * Refuses a template that is still unfilled where a harness would get it. Only our own wording counts, since an item may
 * hold a form for the agent to fill in.
 */
export function requireFilledIn(item: Item, text: string): Item {
  if (!text.includes(PLACEHOLDER)) return item;
  const isListed = item.kind !== 'rule' && item.kind !== 'context';
  const installed =
    item.kind === 'mcp' ? JSON.stringify(item.server) : withoutFrontmatter(text) + (isListed ? item.description : '');
  const blanks = scaffold('', item.kind, item.name).content.match(new RegExp(`${PLACEHOLDER}[^"\n]*`, 'g'));
  if (!blanks?.some((blank) => installed.includes(blank))) return item;
  throw new TackError(`${item.file}: it is left out until each "${PLACEHOLDER}" in it is replaced.`);
}
