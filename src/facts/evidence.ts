import path from 'node:path';
import { realTarget } from '../base/files.ts';
import type { Host } from '../base/host.ts';
import { isInside, resolvePath } from '../base/paths.ts';
import type { HookContext } from '../hooks/hook.ts';
import type { LoggedEvent } from '../hooks/log/record.ts';
import { commandsOf } from '../hooks/shell-commands.ts';
import { type Command, readOptions } from '../safety/shell/index.ts';
import { movedBy, touchedFiles } from '../safety/shell/touched-files.ts';
import { wordPattern } from './languages.ts';

const MAX_EVENTS = 3000;
const SEARCHERS = /^(?:[ef]?grep|rg|ag|ack|ugrep|ast-grep|sg|select-string|findstr)$/;
const SEARCH_OPTIONS =
  '-e --regexp -f -A -B -C -m -g --glob -t --type -T --include --exclude --exclude-dir -p --pattern';

interface Search {
  patterns: string[];
  scopes: string[];
  /** What it printed, where the log has all of that. */
  output: string | undefined;
}

/** What the log shows that this conversation has looked at. Only calls that finished count. */
export class Evidence {
  /** The user's latest words. */
  readonly instruction: string | undefined;
  /** Whether it has searched or listed anything at all. */
  hasExplored = false;
  readonly #files = new Set<string>();
  readonly #movedFrom = new Map<string, string>();
  readonly #searches: Search[] = [];
  readonly #commands: LoggedEvent[] = [];
  readonly #outputs: string[] = [];
  readonly #host: Host;

  constructor({ history, host }: HookContext) {
    this.#host = host;
    this.instruction = history({ kinds: ['prompt'], limit: 1 })[0]?.text;
    for (const event of history({ kinds: ['after-tool'], limit: MAX_EVENTS })) {
      const { tool, toolName = '', paths = [], text = '', outcome } = event;
      if (tool === 'shell') this.#commands.push(event);
      this.hasExplored ||=
        tool === 'search' || (tool === 'shell' && /\b(?:ls|find|fd|tree|grep|rg|ls-files)\b/.test(text));
      if (event.output && tool !== 'edit') this.#outputs.push(event.output);
      if (outcome === 'failure') continue;
      if (tool === 'read' || tool === 'edit') for (const file of paths) this.#files.add(realTarget(file));
      // Some search tools report their matches in a form that the log does not keep.
      if (tool === 'search' && !/glob/i.test(toolName)) {
        this.#searches.push({
          patterns: [text],
          scopes: paths.map(realTarget),
          output: wholeOutput(event) || undefined,
        });
      }
    }
  }

  hasRead(file: string): boolean {
    this.#readCommands(path.basename(file));
    const former = this.#movedFrom.get(file);
    if (former) this.#readCommands(path.basename(former));
    return this.#files.has(file) || this.#files.has(former ?? '');
  }

  /** Whether a search for this word covered the file and, as far as the log can tell, reported it. */
  hasFound(file: string, word: string): boolean {
    this.#readCommands(word);
    return this.#searches.some(({ patterns, scopes, output }) => {
      if (!patterns.some((pattern) => isSearchFor(pattern, word))) return false;
      const isReported = output === undefined || output.includes(path.basename(file));
      return scopes.some((scope) => scope === file || (isReported && isInside(scope, file)));
    });
  }

  /** Whether a compiler, a language server, a subagent or the like has named the file and the word together. */
  hasBeenShown(file: string, word: string): boolean {
    const name = file.split(path.sep).slice(-2).join('/');
    const isUse = (line: string) => /^[:(]\d/.test(line.split(name)[1] ?? '') && wordPattern(word).test(line);
    return this.#outputs.some((output) => output.includes(name) && output.split('\n').some(isUse));
  }

  /** Whether a search for calls of this name, such as `Reading\(`, covered the file. It then reports only callers. */
  hasSoughtCalls(file: string, word: string): boolean {
    this.#readCommands(word);
    const isForCalls = (pattern: string) => pattern.replace(/\\s\*|\\/g, '').includes(`${word}(`);
    return this.#searches.some(
      ({ patterns, scopes }) => patterns.some(isForCalls) && scopes.some((scope) => isInside(scope, file)),
    );
  }

  /** Parsing is slow, so a command is left until something that it may concern is asked about. */
  #readCommands(clue: string): void {
    const isRelevant = ({ text = '' }: LoggedEvent) => text.includes(clue) || /[*{]|grep|\brg\b/.test(text);
    const all = this.#commands.splice(0);
    for (const event of all) {
      if (isRelevant(event)) this.#readCommand(event);
      else this.#commands.push(event);
    }
  }

  #readCommand(event: LoggedEvent): void {
    const { text: command = '', cwd } = event;
    const commands = commandsOf({ command, cwd }, this.#host);
    const searches = commands.filter(
      (one) => SEARCHERS.test(one.name) || (one.name === 'git' && one.args.includes('grep')),
    );
    for (const search of searches) this.#searches.push({ ...searchOf(search, this.#host), output: wholeOutput(event) });
    for (const command of commands) {
      const [from, to] = movedBy(command).map((arg) => realTarget(resolvePath(this.#host, command.cwd ?? cwd, arg)));
      if (from && to) for (const file of [to, path.join(to, path.basename(from))]) this.#movedFrom.set(file, from);
    }
    const others = commands.filter((one) => !searches.includes(one));
    for (const { action, path: file } of touchedFiles(others, { ...this.#host, cwd })) {
      if (action === 'read' || action === 'edit' || action === 'write') this.#files.add(realTarget(file));
    }
  }
}

const wholeOutput = ({ output = '' }: LoggedEvent) => (output.includes('\n…\n') ? undefined : output);

function searchOf({ name, words, args, cwd }: Command, host: Host): Omit<Search, 'output'> {
  const options = readOptions(name === 'git' ? words.slice(args.indexOf('grep') + 1) : words, SEARCH_OPTIONS);
  const given = options.values('-e --regexp -p --pattern');
  const operands = [...options.operands];
  const patterns = (given.length > 0 ? given : operands.splice(0, 1)).map(({ text }) => text);
  // A glob, or a list from `xargs`, is taken as the folder that it starts in.
  const places = operands.map(({ text, resolved }) => (resolved ? text.replace(/[^/]*[*?{].*/, '') : ''));
  const scopes = (places.length > 0 ? places : ['']).map((place) => realTarget(resolvePath(host, cwd ?? '.', place)));
  return { patterns, scopes };
}

/** The pattern names the word, or a telling part of it. It is never run: it is the agent's text, and may be slow. */
function isSearchFor(pattern: string, word: string): boolean {
  const [wanted, plain] = [word.toLowerCase(), pattern.toLowerCase().replace(/\\[a-z]/g, ' ')];
  const parts = plain.match(/[\p{L}\p{N}_$-]+/gu) ?? [];
  return parts.some((part) => part.replace(/\$$/, '') === wanted || (part.length >= 4 && wanted.includes(part)));
}
