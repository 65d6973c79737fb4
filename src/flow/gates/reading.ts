import path from 'node:path';
import { findRepository } from '../../base/git.ts';
import { isInside, resolvePath, toPosix } from '../../base/paths.ts';
import { type Change, inspect } from '../../guards/inspection.ts';
import type { EventBase, ToolCall } from '../../harness/events.ts';
import type { HookContext } from '../../hooks/hook.ts';
import { realPath } from '../../safety/disk.ts';
import { type Command, readOptions } from '../../safety/shell/index.ts';

const ONLY_READS =
  /^(?:cd|ls|pwd|cat|bat|head|tail|less|wc|[ef]?grep|rg|ag|tree|stat|file|which|echo|printf|sort|uniq|cut|nl|diff|jq|true|test|\[|sleep|date|gh|tack(?:\.cjs)?)$/;
const GIT_READS = /^(?:status|diff|log|show|blame|grep|ls-files|rev-parse|branch|add|commit|push)$/;

export interface GitCommand {
  verb: string;
  args: string[];
  /** False when it surely works in another repository. */
  isHere: boolean;
}

/** One tool call, as far as the gates care. */
export interface Reading {
  /** Inside the working tree, by their paths from its top. */
  writes: (Change & { name: string })[];
  git: GitCommand[];
  /** The words after `tack flow`. */
  flowVerbs: string[];
  /** Whether it runs a program that may write files we cannot name. */
  isOpaque: boolean;
}

/** Names a context: a conversation, or one subagent in it. */
export const actorOf = ({ harness, conversation, agent }: EventBase) => `${harness}/${conversation}/${agent?.id ?? ''}`;

export async function readCall(call: ToolCall, context: HookContext): Promise<Reading> {
  const { changes, analysis, project: top } = await inspect(call, { ...context, authorship: () => undefined });
  const local = analysis.commands.filter(({ remote }) => remote === undefined);
  const git = local.filter(({ name }) => name === 'git').map((command) => readGit(command, top, context));
  if (call.kind === 'mcp' && /^git[_-]?commit$/i.test(call.tool)) {
    const folder = realPath(resolvePath(context.host, String(call.input.repo_path ?? call.input.path ?? '.')));
    git.push({ verb: 'commit', args: [], isHere: findRepository(folder)?.root === top });
  }
  return {
    writes: changes
      .filter(({ path: file, action }) => isInside(top, file) && (action === 'write' || action === 'remove'))
      .map((change) => ({ ...change, name: toPosix(path.relative(top, change.path)) }))
      .filter(({ name }) => !name.startsWith('.git/')),
    git,
    flowVerbs: local.flatMap(({ name, args, words }) => {
      const [group, verb] = readOptions(words, '--dir').operands.map(({ text }) => text);
      const isReal = /^tack(?:room|\.cjs)?$/.test(name) && !args.some((arg) => /^(?:--help|-h|--dry-run)$/.test(arg));
      return isReal && group === 'flow' && verb ? verb : [];
    }),
    isOpaque:
      analysis.limit !== undefined ||
      git.some(({ verb }) => !GIT_READS.test(verb)) ||
      local.some(({ name, redirects }) => {
        const writesUnknown = redirects.some(({ mode, target }) => mode !== 'read' && !target.resolved);
        return writesUnknown || (name !== 'git' && !ONLY_READS.test(name));
      }),
  };
}

function readGit({ words, cwd }: Command, top: string, { host }: HookContext): GitCommand {
  const global = readOptions(words, '-C -c --git-dir --work-tree --namespace', 1);
  const [verb = '', ...args] = global.operands.map(({ text }) => text);
  const folders = global.values('-C');
  const isKnown =
    cwd !== undefined && folders.every(({ resolved }) => resolved) && !global.has('--git-dir --work-tree');
  const folder = isKnown ? realPath(resolvePath(host, cwd, ...folders.map(({ text }) => text))) : top;
  const alias = global.values('-c').find(({ text }) => text.startsWith(`alias.${verb}=`))?.text;
  return { verb: alias?.match(/\bcommit\b/)?.[0] ?? verb, args, isHere: findRepository(folder)?.root === top };
}
