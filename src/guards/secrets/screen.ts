import { type Command, readOptions } from '../../safety/shell/index.ts';

const PRINTS_INPUT =
  /^(?:git||cat|bat|batcat|tac|nl|less|more|head|tail|strings|xxd|od|hexdump|base64|diff|sort|uniq|cut|paste|column|rev|fold|tr|tee|dd|g?sed|g?awk|[jy]q|[ef]?grep|rg|ag|ack|json\.tool)$/;

/** Which output of a command line the model gets to see. */
export class Screen {
  readonly #commands: readonly Command[];
  readonly #readers: Map<Command, Command>;

  constructor(commands: readonly Command[]) {
    this.#commands = commands;
    this.#readers = new Map(commands.flatMap((command) => (command.upstream ? [[command.upstream, command]] : [])));
  }

  /** The later stages of its pipeline. */
  after(command: Command): Command[] {
    const next = this.#readers.get(command);
    return next ? [next, ...this.after(next)] : [];
  }

  /** Whether what a command reads ends up on the screen or the network, and with the values in it. */
  revealsInput(command: Command): boolean {
    if (command.script !== undefined || keepsValuesBack(command)) return false;
    return /^(?:curl|scp|nc)$/.test(command.name) || this.showsOutput(command, PRINTS_INPUT.test(command.name));
  }

  /** The same for what it prints. `hasValues`: they are in its output, should that go straight to the screen. */
  showsOutput(command: Command, hasValues = true): boolean {
    const outputs = command.redirects.filter(({ mode, errors }) => mode !== 'read' && !errors);
    if (command.script !== undefined || outputs.some(({ target }) => !/^\/dev\/(?:std|tty)/.test(target.text)))
      return false;
    const next = this.#readers.get(command);
    if (next) return this.revealsInput(next);
    if (!command.captured) return hasValues;
    return this.#commands.some((other) => {
      const word = other.words.find(({ source }) => source?.command === command);
      if (word?.text.startsWith('<(')) return this.revealsInput(other);
      return word && /^(?:echo|printf)$/.test(other.name) && this.showsOutput(other);
    });
  }
}

export const passesValuesOn = (command: Command) => PRINTS_INPUT.test(command.name) && !keepsValuesBack(command);

function keepsValuesBack({ name, args, words }: Command): boolean {
  const line = args.join(' ');
  if (/grep$|^rg$/.test(name)) {
    const options = readOptions(words, '-e');
    const pattern = (options.value('-e') ?? options.operands[0])?.text ?? '';
    return (
      options.has('-q -c -l -L --quiet --count --files-with-matches --files') ||
      (options.has('-o') && !/=.*[.*+{]|\.[*+{]|\\S|\[\^(?!=)/.test(pattern))
    );
  }
  if (/^(?:head|cut)$/.test(name) && /-c ?(?:1?-)?(?:\d|1[0-2])(?: |$)/.test(line)) return true;
  if (name === 'cut') return /-d ?=/.test(line) && /-f ?1(?: |$)/.test(line);
  if (name.endsWith('awk'))
    return /-F ?=/.test(line) && !/\$[02-9]|print\s*[;}]/.test(line.replace(/length\(\$\d\)/g, 'n'));
  // One that masks only some names has to be tried out.
  if (name.endsWith('sed')) return /s(.)(?![^/]*[A-Za-z]{3}[^/]*=)[^/]*=\)?\.[*+]/.test(line);
  return /^[jy]q$/.test(name) && /\bkeys\b/.test(line);
}
