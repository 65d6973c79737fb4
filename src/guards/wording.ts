import { shorten } from '../base/words.ts';
import { ruleNamed } from '../safety/guard/rules/index.ts';
import type { Finding } from '../safety/guard/types.ts';
import { redact } from '../safety/secrets.ts';
import type { Command } from '../safety/shell/index.ts';
import { redactForStorage } from '../safety/stored-text.ts';

export function commandText({ name, args, redirects }: Command): string {
  const quoted = (word: string) => (/[\s'"]|^$/.test(word) ? JSON.stringify(word) : word);
  const arrows = redirects.map(
    ({ mode, target }) => `${{ read: '<', write: '>', append: '>>' }[mode]} ${quoted(target.text)}`,
  );
  return shorten(
    redactForStorage([name, ...args.slice(0, 50).map(quoted), ...arrows].join(' ').trim().slice(0, 20_000)),
    160,
  );
}

export interface Explained {
  rule: string;
  /** One sentence that says what would be lost. */
  harm: string;
  safer: string;
}

/** One entry for each rule. */
export function explainFindings(findings: readonly Finding[]): Explained[] {
  return [...new Set(findings.map(({ rule }) => rule))].map((rule) => {
    const own = findings.filter((finding) => finding.rule === rule);
    const command = own[0]?.command;
    const subject = command
      ? `\`${commandText(command)}\`${command.script ? ` (from ${command.script})` : ''}`
      : 'This';
    const details = [...new Set(own.map(({ detail }) => detail).filter(Boolean))].join(', ');
    const { harm, safer } = ruleNamed(rule);
    return { rule, harm: `${subject} would ${harm}${details ? `: ${shorten(redact(details), 400)}` : ''}.`, safer };
  });
}
