import readline from 'node:readline';
import { type Line, paint } from './text.ts';

// The alternate screen, no cursor, no wrapping at the edge, and pasted text marked as such.
const ENTER = '\x1b[?1049h\x1b[?25l\x1b[?7l\x1b[?2004h';
const LEAVE = '\x1b[?2004l\x1b[?7h\x1b[?25h\x1b[?1049l';
/** How long a lone Escape waits to see whether it starts an arrow key. */
const ESCAPE_MS = 40;

export interface Key {
  /** A character, or a name such as `return`, `up` or `ctrl-c`. */
  name: string;
  /** What it types, if anything. */
  text?: string;
}

export interface Streams {
  input: NodeJS.ReadStream;
  output: NodeJS.WriteStream;
  colour: boolean;
}

/** A whole terminal. Only the rows that changed are written. */
export class Screen {
  readonly #streams: Streams;
  #shown: string[] = [];
  #isOpen = false;

  constructor(streams: Streams, on: { key(key: Key): void; resize(): void }) {
    this.#streams = streams;
    const { input, output } = streams;
    let isPasting = false;
    readline.emitKeypressEvents(input, { escapeCodeTimeout: ESCAPE_MS } as never);
    input.on('keypress', (typed: string | undefined, { name = '', ctrl, meta }: readline.Key) => {
      const text = typed && !ctrl && !meta && !/\p{Cc}/u.test(typed) ? typed : undefined;
      if (name.startsWith('paste-')) isPasting = name === 'paste-start';
      // Pasted text is never taken for keys, so it cannot answer a question.
      else if (isPasting) on.key({ name: 'paste', text: text ?? ' ' });
      // Escape and the key after it arrive together over a slow link, and look like Alt.
      else if (meta && name !== 'escape') on.key({ name: 'alt' });
      else on.key({ name: text ?? (ctrl ? `ctrl-${name}` : name), text });
    });
    output.on('resize', () => {
      this.#shown = [];
      on.resize();
    });
    process.once('exit', () => this.close());
  }

  get size() {
    return { width: this.#streams.output.columns || 80, height: this.#streams.output.rows || 24 };
  }

  open(): void {
    this.#isOpen = true;
    this.#shown = [];
    this.#streams.input.setRawMode(true).resume();
    this.#streams.output.write(ENTER);
  }

  draw(lines: readonly Line[]): void {
    if (!this.#isOpen) return;
    const { width, height } = this.size;
    const rows = Array.from({ length: height }, (_, i) => paint(lines[i] ?? [], width, this.#streams.colour));
    const changes = rows.map((row, i) => (row === this.#shown[i] ? '' : `\x1b[${i + 1};1H\x1b[2K${row}`)).join('');
    this.#shown = rows;
    if (changes) this.#streams.output.write(`\x1b[?2026h${changes}\x1b[?2026l`);
  }

  close(): void {
    if (!this.#isOpen) return;
    this.#isOpen = false;
    this.#streams.output.write(LEAVE);
    this.#streams.input.setRawMode(false).pause();
  }
}
