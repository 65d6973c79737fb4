import { count } from '../../base/words.ts';
import type { RunEvent } from '../../runs/model.ts';
import { describeCall } from '../../runs/requests.ts';
import { STDOUT, writeJsonLine, writeRaw } from '../output.ts';
import { bold, cyan, dim, red, render, yellow } from '../style.ts';
import type { Terminal } from '../terminal.ts';
import { indent, stateText } from './text.ts';

const BRIEF_LINES = 4;

function brief(text: string): string {
  const lines = text
    .replace(/^\s*\n/, '')
    .trimEnd()
    .split('\n');
  const shown = lines.slice(0, BRIEF_LINES).map((line) => line.slice(0, 200));
  return [
    ...shown,
    ...(lines.length > BRIEF_LINES ? [`(${count(lines.length - BRIEF_LINES, 'more line')})`] : []),
  ].join('\n');
}

function lineOf(event: RunEvent, verbose: boolean): string {
  const { text } = event;
  switch (event.kind) {
    case 'prompt':
      return bold(indent(text, event.from ? `${event.from}> ` : '> '));
    case 'tool':
      return cyan(`* ${describeCall(event)}`);
    case 'result':
      if (text.trim() === '' && !event.failed) return '';
      return (event.failed ? red : dim)(indent((verbose ? text : brief(text)) || 'failed', '    '));
    case 'request':
      return yellow(`? Asks permission for ${text}`);
    case 'answer':
      return dim(`    ${event.allowed ? 'Permitted.' : `Refused. ${text}`}`);
    case 'notice':
      return yellow(text);
    case 'state':
      return event.state === 'waiting' || (!text && !verbose) ? '' : `[${stateText(event.state)}] ${text}`;
    default:
      return verbose && text ? dim(text) : '';
  }
}

/** Prints events as they come: one JSON object a line under `--json`. With `tagged`, each line names its run. */
export function transcript(terminal: Terminal, { verbose = false, tagged = false } = {}) {
  /** The unfinished line of each run's message. */
  const held = new Map<string, string>();
  const print = (run: string, text: string) => text && terminal.print(tagged ? indent(text, `${dim(run)} `) : text);
  /** One run's words are written as they come, and its line stays open. */
  let isMidLine = false;
  const release = (run: string) => {
    if (isMidLine) writeRaw(STDOUT, '\n');
    isMidLine = false;
    print(run, held.get(run) ?? '');
    held.delete(run);
  };
  return {
    show(event: RunEvent): void {
      if (terminal.json) return void writeJsonLine(event);
      if (event.kind === 'usage') return;
      if (event.kind !== 'text' || !event.continues) release(event.run);
      if (event.kind !== 'text') return void print(event.run, lineOf(event, verbose));
      if (!tagged) {
        isMidLine = !event.text.endsWith('\n');
        return void writeRaw(STDOUT, render(event.text, false));
      }
      const text = (held.get(event.run) ?? '') + event.text;
      const end = text.lastIndexOf('\n');
      if (end >= 0) print(event.run, text.slice(0, end) || ' ');
      held.set(event.run, text.slice(end + 1));
    },
    /** Prints what is held back. */
    flush(): void {
      for (const run of [...held.keys(), '']) release(run);
    },
  };
}
