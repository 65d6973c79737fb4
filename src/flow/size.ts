import { count } from '../base/words.ts';
import type { ChangedFile } from '../verify/tree.ts';
import type { FlowEvent, Size } from './model.ts';

export type Measurable = Pick<ChangedFile, 'path' | 'role' | 'added' | 'removed'>;

export const SMALL_LINES = 150;
const MOST = { trivialLines: 10, smallLines: SMALL_LINES, standardFiles: 5, standardLines: 600 };
const MAX_LINE = 500;

const LOCKFILE = /(?:\.lockb?|-lock\.(?:json|yaml)|\bgo\.sum)$/;
const CONTRACT =
  /(?:^|\/)(?:migrations?\/|(?:openapi|swagger|asyncapi)[^/]*$)|\.(?:proto|graphql|thrift|avsc|prisma)$/i;
const COMMENT = /^\s*(?:\/\/|#(?!\[)|\*|\/\*|--)/;

/** For each manifest, the line that names a dependency. */
const DEPENDENCIES: [file: RegExp, line: RegExp][] = [
  [
    /(?:package|composer)\.json$/,
    /"(?!(?:version|node|npm|php)")([^"]+)"\s*:\s*"(?:[\^~>=<]*\d+\.|\*"|latest"|npm:|git)/,
  ],
  [/requirements[\w-]*\.txt$/, /^([a-z][\w.-]*)/i],
  [/pyproject\.toml$/, /(?:^\s*|dependencies.*)"([a-z][\w.-]*)(?:\[.*\])?\s*[<>=~]=/i],
  [/(?:Cargo|pyproject)\.toml$/, /^(?!(?:rust-)?version\b|edition\b|python\b)([\w-]+)\s*=\s*(?:"[\^~]?\d|\{.*version)/],
  [/go\.mod$/, /^(?:require)?\s+(\S+\.\S+) v\d(?!.*indirect)/],
  [/Gemfile$/, /^\s*gem ["']([\w-]+)/],
  [/\.gradle(?:\.kts)?$/, /^\s*(?:implementation|api)\W+([\w.:-]+?)(?::[\d.]+)?["')]/],
  [/(?:pom\.xml|\.csproj)$/, /(?:<artifactId>|PackageReference Include=")([\w.-]+)/],
];

/** Matched against a line or a path that has been split into lower-case words. */
const TRIGGERS: Record<string, RegExp> = {
  'access control':
    /\b(?:o?auth[nz]?|authenticat\w+|(?:un)?authori[sz]\w+|permissions?|rbac|acl|is admin|has role|log ?in|csrf|cors|jwt|set cookie)\b/,
  'user input':
    /\b(?:req|request)\.(?:body|query|params|args|form|files|get\[|post\[|headers|cookies)|\$ (?:get|post|request)\[|\b(?:inner html|form value|request (?:body|param)|saniti[sz]e\w*|deseriali[sz]e\(|pickle\.loads?|eval\(|child process|subprocess\.)/,
  'database queries':
    /\bselect\s.+\sfrom\s|\binsert into\s|\bupdate \S+ set\s|\bdelete from\s|\b(?:db|cursor|conn|connection|pool|session|tx)\.(?:query|exec|prepare)|\b(?:query raw|raw query|knex\(|prisma\.\w)/,
  'file paths':
    /\b(?:(?:file)?path\.(?:join|resolve)\(|(?:read|write|send) file(?: sync)?\(|create (?:read|write) stream|os\.(?:open|remove)|shutil\.|fs::|file::(?:open|create))|(?<![\w.])f?open\(/,
  'outside API calls':
    /(?<![\w.])fetch\(|\b(?:axios|httpx|urllib|reqwest|http client|xmlhttp request|requests\.(?:get|post|put|delete)|https?\.(?:get|post|request|new request))\b/,
  cryptography:
    /\b(?:crypto\w*|(?:en|de)crypt\w*|[bs]crypt|argon2|pbkdf2|hmac|hashlib|cipher\w*|sha ?(?:1|256|512)|md5)\b/,
  secrets: /\b(?:secrets?|passw(?:or)?ds?|credentials?|(?:api|private|signing) key|(?:access|refresh|bearer) token)\b/,
};

const inWords = (text: string) =>
  text
    .replace(/([a-z0-9])([A-Z])/g, '$1 $2')
    .replaceAll('_', ' ')
    .toLowerCase();

function triggersIn({ path, role, added, removed }: Measurable): string[] {
  // A check that is taken out matters as much as one that is put in.
  const lines = role === 'code' ? [...added, ...removed].filter((line) => !COMMENT.test(line)) : [];
  const texts = [path, ...lines].map((line) => inWords(line.slice(0, MAX_LINE)));
  return Object.keys(TRIGGERS).filter((name) => texts.some((text) => TRIGGERS[name]?.test(text)));
}

function newDependency({ path, added, removed }: Measurable): string | undefined {
  const names = (lines: string[]) =>
    DEPENDENCIES.flatMap(([file, line]) =>
      file.test(path) ? lines.flatMap((text) => line.exec(text)?.[1] ?? []) : [],
    );
  const old = new Set(names(removed));
  return names(added).find((name) => !old.has(name));
}

/** Tests, docs and lockfiles weigh nothing. */
export const sourcesIn = (changes: readonly Measurable[]) =>
  changes.filter(({ role, path }) => (role === 'code' || role === 'other') && !LOCKFILE.test(path));

export const linesIn = (changes: readonly Measurable[]) =>
  changes.reduce((sum, { added, removed }) => sum + Math.max(added.length, removed.length), 0);

/** The size that a change has really reached. The highest signal wins. */
export function measure(changes: readonly Measurable[]): Extract<FlowEvent, { type: 'measured' }> {
  const sources = sourcesIn(changes);
  const files = new Set(sources.map(({ path }) => path)).size;
  const lines = linesIn(sources);
  const triggers = [...new Set(sources.flatMap(triggersIn))];
  const dependency = sources.map(newDependency).find(Boolean);
  const contract = sources.find(({ path }) => CONTRACT.test(path));
  const extent = `it changes ${count(lines, 'line')} in ${count(files, 'file')}`;
  const signals: [Size, string | false | undefined][] = [
    ['large', dependency && `it adds the dependency ${dependency}`],
    ['large', (files > MOST.standardFiles || lines > MOST.standardLines) && extent],
    ['standard', triggers.length > 0 && `it touches ${triggers.join(' and ')}`],
    ['standard', contract && `it changes the contract ${contract.path}`],
    ['standard', (files > 1 || lines > MOST.smallLines) && extent],
    ['small', lines > MOST.trivialLines && extent],
  ];
  const [size = 'trivial', why] = signals.find(([, reason]) => reason) ?? [];
  return { type: 'measured', size, why: why || '', triggers };
}
