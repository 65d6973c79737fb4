import { type Command, readOptions, type Word } from '../../safety/shell/index.ts';
import { hostsIn } from '../places.ts';
import type { Run } from './script.ts';
import { CREDENTIALS, credentialsIn, DECODED, DOWNLOAD, INPUT, inputIn, LOCAL } from './taint.ts';

export const FETCHER = /^(?:curl|wget|fetch|https?|xh|aria2c|iwr|irm|invoke-webrequest|invoke-restmethod)$/;
export const SOCKET = /^(?:nc|ncat|netcat|socat|telnet)$/;
const READER =
  /^(?:cat|head|tail|tar|zip|7z|gzip|base64|xxd|od|strings|cp|dd|grep|rg|sed|awk|find|openssl|gpg|get-content|gc|type|compress-archive|sqlite3)$/;
const DUMPS_SECRETS =
  /^(?:(?:env|printenv|set|export -p|declare -[xp]|(?:get-childitem|gci|dir|ls) env:\S*)$|gh auth token|gcloud auth .*print-|aws configure (?:get|export)|security (?:find-\w+-password|dump-keychain)|git credential fill|kubectl get secrets?|az account get-access-token)/i;
const DUMPS_WORK =
  /^(?:git (?:diff|show|log -p|archive|bundle|format-patch)(?!.*--(?:stat|shortstat|name-only|quiet|no-patch))|history|pbpaste|xclip|pg_dump|mysqldump)/;
const DECODES =
  /\b(?:base(?:64|32) (?:-\w*[dD]|--decode)|xxd -r|xxd -p -r|openssl (?:enc |base64 ).*-d\b|FromBase64String)/i;
const VALUED =
  '-H --header -u --user -o --output -O --output-document -X --request -m --max-time --connect-timeout --retry -A --user-agent -w --write-out -d --data --data-raw --data-binary --data-urlencode --json -F --form -T --upload-file --post-file --post-data --body-file --body-data --url -K --config --netrc-file --cert --key --cacert -b --cookie -c -e -x -Uri -Method -Body -InFile -OutFile -Headers -ContentType';

export const spelled = ({ name, args }: Command) => [name, ...args].join(' ');
export const fetchOptions = ({ name, words }: Command) =>
  readOptions(words, name === 'curl' ? VALUED.replace(' -O ', ' ') : VALUED);

/** Follows values through the pipes, variables and temporary files of one shell script. */
export class ShellOrigins {
  private readonly variables = new Map<string, number>();
  private readonly files = new Map<string, number>();
  private readonly known = new Map<Command, number>();
  private readonly run: Run;

  constructor(script: string, run: Run) {
    this.run = run;
    // The analysis keeps an unknown value's spelling, and the variables inside that are followed by name.
    for (const [, name = '', value = ''] of script.matchAll(/(?:^|[\s;$])(\w+) ?= ?([^\n;]{1,500})/g)) {
      this.variables.set(name, this.ofText(value));
    }
    for (const [, names = ''] of run.trigger === 'hook'
      ? script.matchAll(/(?:^|;|IFS=\S{0,40})[ \t]*read (?:-\w+ (?:'' )?)*([\w ]+)$/gm)
      : []) {
      for (const name of names.split(' ')) this.variables.set(name, INPUT);
    }
  }

  private ofText(text: string): number {
    if (/printf\s+["']?%q|@sh\b|@Q\}|\| *wc\b/.test(text)) return 0;
    let origins = inputIn(text, this.run) | (DECODES.test(text) ? DECODED : 0);
    if (/(?:\$\(|`|<\(|^\()\s*(?:curl|wget|iwr|irm|invoke-(?:webrequest|restmethod))\b|\.DownloadString\(/i.test(text))
      return origins | DOWNLOAD;
    if (/(?:\$\(|`)\s*(?:env|printenv)\s*[|)`]/.test(text)) origins |= CREDENTIALS;
    if (/(?:\$\(|`|\()\s*(?:cat|base64|tar|get-content|<)/i.test(text)) origins |= credentialsIn(text);
    for (const [, name = ''] of text.matchAll(/\$\{?(\w+)/g)) origins |= this.variables.get(name) ?? 0;
    return origins;
  }

  ofWord({ text, resolved, source }: Word): number {
    if (resolved || /printf\s+["']?%q|@sh\b/.test(text)) return 0;
    return this.ofText(text) | (source ? this.ofOutput(source.command) : 0);
  }

  ofFile(file: string): number {
    const plain = file.replace(/^\.\//, '');
    const parent = plain.slice(0, Math.max(0, plain.lastIndexOf('/')));
    return this.files.get(plain) ?? (parent ? this.ofFile(parent) : 0);
  }

  ofContent(word: Word): number {
    // A path that came from the event leads to the transcript or the file in hand.
    return this.ofFile(word.text) | credentialsIn(word.text) | this.ofWord(word) | LOCAL;
  }

  ofInput({ upstream, stdin, redirects }: Command): number {
    const file = redirects.find(({ mode }) => mode === 'read')?.target;
    if (file) return /^\/dev\/(?:null|tty)/.test(file.text) ? 0 : this.ofContent(file);
    if (upstream) return this.ofOutput(upstream);
    if (stdin !== undefined) return this.ofText(stdin);
    return this.run.trigger === 'hook' ? INPUT : 0;
  }

  ofOutput(command: Command): number {
    if (!this.known.has(command)) this.known.set(command, this.produced(command));
    return this.known.get(command) ?? 0;
  }

  private produced(command: Command): number {
    const { name, words, args, upstream, redirects } = command;
    const line = spelled(command);
    if (FETCHER.test(name) || SOCKET.test(name))
      return hostsIn(line).every((host) => /^(?:localhost|127\.)/.test(host)) && line.includes('://') ? 0 : DOWNLOAD;
    if (line.startsWith('git clone ')) return line.includes('://') ? DOWNLOAD : 0;
    if (DUMPS_SECRETS.test(line)) return CREDENTIALS;
    if (DUMPS_WORK.test(line)) return LOCAL;
    if (/^(?:wc|\w+sum|shasum|date|mktemp)$/.test(name) || /@sh\b|^printf %q/.test(line)) return 0;
    let origins = words.reduce((all, word) => all | this.ofWord(word), DECODES.test(line) ? DECODED : 0);
    const operands = words.filter(({ text }) => !text.startsWith('-'));
    const files = /^(?:jq|grep|rg|sed|awk)$/.test(name) ? operands.slice(1) : operands;
    const readsFiles = READER.test(name)
      ? files.some(({ text }) => !/^\d+$/.test(text))
      : name === 'jq' && files.length === 1;
    if (readsFiles) origins |= files.reduce((all, word) => all | this.ofContent(word), 0);
    // Picking one value out of a dotenv file is how a script finds its own token.
    if (
      /^(?:grep|sed|awk|jq)$/.test(name) &&
      /^\W{0,3}[A-Z][A-Z_]{4,}=?\W*$|^\.\w/.test(operands[0]?.text ?? '') &&
      readsFiles
    )
      return 0;
    const readsInput =
      (name === 'jq' && !args.some((arg) => /^-\w*n/.test(arg))) ||
      READER.test(name) ||
      /stdin|readFileSync\(0/.test(line);
    return upstream || redirects.some(({ mode }) => mode === 'read') || (readsInput && !readsFiles)
      ? origins | this.ofInput(command)
      : origins;
  }

  /** Notes the files that a command writes. */
  record(command: Command): void {
    const { name, words, args, redirects } = command;
    const targets = redirects.filter(({ mode }) => mode !== 'read').map(({ target }) => target.text);
    if (FETCHER.test(name)) {
      const options = fetchOptions(command);
      const named = options.value('-o --output -O --output-document -OutFile')?.text;
      const byAddress =
        name === 'wget' || options.has('-O --remote-name')
          ? options.operands.map(({ text }) => text.replace(/.*\//, ''))
          : [];
      targets.push(...(named ? [named] : byAddress));
    } else if (/^(?:tee|cp|mv|install)$/.test(name)) targets.push(words.at(-1)?.text ?? '');
    else if (name === 'git' && args[0] === 'clone') targets.push(args.at(-1)?.replace(/^\w+:.*\/|\.git$/g, '') ?? '');
    else if (name === 'tar' && /^-?\w*x/.test(args[0] ?? '')) targets.push(args[args.indexOf('-C') + 1] ?? '');
    else if (/^(?:tar|zip|7z)$/.test(name))
      targets.push(words.find(({ text }) => /\.(?:t?gz|tar|zip|7z|bz2|xz)$|^\/tmp\//.test(text))?.text ?? '');
    const moved = /^(?:mv|install)$/.test(name) ? words.reduce((all, { text }) => all | this.ofFile(text), 0) : 0;
    for (const target of targets) {
      if (target && !target.startsWith('/dev/'))
        this.files.set(target.replace(/^\.\//, ''), this.ofOutput(command) | this.ofFile(target) | moved);
    }
  }
}
