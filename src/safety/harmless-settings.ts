// Changes that look like weakening, and leave every check of the project's own source as it was.
import type { CheckFileKind } from './check-files.ts';
import { isDisposable } from './guard/names.ts';
import { CHECK_TABLE, covers, exempts, isNamedCheck, place, severity } from './setting-meaning.ts';
import type { Setting } from './settings-reader.ts';

/** Two versions of one file. */
export interface Comparison {
  kind: CheckFileKind;
  old: Setting[];
  now: Setting[];
  added: Setting[];
}

const NOT_SOURCE =
  /\.min\.|^!?(?:\*\*\/|\.\/)?\.\w[\w-]*(?:\/|$)|[._/-](?:gen|generated|g|freezed|mocks|pb|pb2(?:_grpc)?|designer)\.|\.(?:d\.ts|svg)$|(?:^|\W)(?:generated|migrations|drizzle(?![.-])|third[_-]party|Carthage|fixtures|testdata|CHANGELOG|next-env|database\.types|schema\.rb|pnpm-lock|mockServiceWorker)(?:\W|$)|^(?:public|storage)\/?\**$/i;
/** Settings of other tools, and instructions for agents. */
const NOT_CODE =
  /^!*(?:\*\*\/|\.\/)?(?:\.[\w-]+\.jsonc?|(?:AGENTS|CLAUDE|GEMINI)\.md|opencode\.json|tack\.(?:toml|lock))$/;
/** Keys that sound like an exemption and hide no fault of the project's own. */
const NO_EXEMPTION =
  /^(?:skip(?:Default)?LibCheck|useIgnoreFile|ignoreDeprecations|ignoreUnknown|allowDefaultProject|ignoreRestSiblings|disable(?:Source|Solution|Referenced|Size)\w+|(?:respect|skip).gitignore|force.exclude)$/;
/** Keys of a formatter that describe the project, and no style. */
const ABOUT_THE_PROJECT =
  /version$|^(?:edition|standard|dialect|runner\.dialect|plugins|src.paths|known.\w+.party|tailwind\w+)$/i;

/** What `strict` switches on in TypeScript and in mypy. */
const PART_OF_STRICT =
  /^(?:strict[A-Z]\w+|alwaysStrict|noImplicit(?:Any|This)|useUnknownInCatchVariables|disallow_(?:any_generics|subclassing_any|untyped_\w+|incomplete_defs)|check_untyped_defs|warn_(?:redundant_casts|unused_ignores|return_any)|no_implicit_reexport|strict_equality|extra_checks)$/;

const bare = (glob: string) => glob.trim().replace(/^!+|^\.\/|\/?\*+\/?|^[/^]|[/$]$/g, '');
const isOn = (setting: Setting) => !exempts(setting) && (severity(setting) ?? 1) > 0;

/** `ignored` is the text of `.gitignore`. */
export const isNotSource = (glob: string, ignored = '') =>
  isDisposable(glob.replace(/^!+|\/?\*+\/?/g, '/')) ||
  NOT_SOURCE.test(glob) ||
  NOT_CODE.test(glob) ||
  (bare(glob) !== '' && ignored.split('\n').some((line) => line[0] !== '!' && bare(line) === bare(glob)));

export function mayBeAdded(setting: Setting, comparison: Comparison): boolean {
  const { keys, value } = setting;
  const key = keys.at(-1) ?? '';
  if (NO_EXEMPTION.test(key) || ABOUT_THE_PROJECT.test(key)) return true;
  // A library without types, and the usual marks of what is unused on purpose.
  if (key === 'ignore_missing_imports') return keys.some((one) => one === 'overrides' || /^mypy-\w/.test(one));
  if (/IgnorePattern$/.test(key) && value === '^_') return true;
  if (key.endsWith('__init__.py') && value === 'F401') return true;
  if (key === 'checkJs') return !comparison.old.some((one) => /^(?:checkJs|extends)$/.test(one.keys.at(-1) ?? ''));
  return (key === 'exclude' && wasNeverIncluded(setting, comparison.old)) || tunesNewCheck(setting, comparison);
}

function wasNeverIncluded({ keys, value: glob }: Setting, old: Setting[]): boolean {
  const top = (text: string) => text.replace(/^\.\/|^\^/, '').split('/')[0] ?? '';
  // mypy's is a regular expression, which without an anchor matches in any folder.
  const isMypy = keys.at(-2) === 'mypy';
  if (isMypy ? !/^\^[\w.-]+\//.test(glob) : keys.length > 1) return false;
  const list = [...keys.slice(0, -1), isMypy ? 'files' : 'include'].join('.');
  const included = old.filter((setting) => place(setting) === list).map(({ value }) => top(value));
  return (
    included.length > 0 &&
    [top(glob), ...included].every((name) => /^\w[\w.-]*$/.test(name)) &&
    !included.includes(top(glob))
  );
}

/** An exemption from a tool, plugin, hook, rule or rule set that the same change brings in, or from a rule that it raises. */
function tunesNewCheck(setting: Setting, { kind, old, added }: Comparison): boolean {
  const { keys, value } = setting;
  const demands = added.filter(isOn);
  const isNew = (name: string | undefined) =>
    name !== undefined && !old.some((one) => one.keys.includes(name)) && demands.some((one) => one.keys.includes(name));
  const tool = kind === 'shared' ? keys.slice(0, 2).find((key) => CHECK_TABLE.test(key)) : undefined;
  if (isNew(tool) || (keys.includes('clippy') && isNew('pedantic') && /_/.test(keys.at(-1) ?? ''))) return true;
  if (/^(?:exclude|pass_filenames)$/.test(keys.at(-1) ?? '') && keys.includes('hooks'))
    return demands.some(isNamedCheck);
  const selects = (settings: Setting[]) => settings.some((one) => isNamedCheck(one) && covers(one.value, value));
  if (/^[A-Z]+\d*$/.test(value) && exempts(setting))
    return selects(demands) && !selects(old) && (old.some(isNamedCheck) || !/^[EFW]\d*$/.test(value));

  const [rule, ...options] = keys.includes('rules') ? keys.slice(keys.indexOf('rules') + 1) : [];
  if (rule === undefined) return false;
  const isReported = (one: Setting) => (severity(one) ?? 0) > 0 && one.keys.at(-1);
  if (options.length > 0) {
    const levels = (settings: Setting[]) =>
      settings.filter((one) => one.keys.at(-1) === rule).map((one) => severity(one) ?? 0);
    const isRaised = levels(old).length > 0 && Math.max(0, ...levels(demands)) > Math.max(...levels(old));
    return isRaised || (isNew(rule) && demands.some((one) => isReported(one) === rule));
  }
  // ESLint's own rule makes way for the plugin's version of it.
  if (demands.some((one) => `${isReported(one)}`.endsWith(`/${rule}`))) return true;
  const plugin = /^@?([\w-]+)\/[\w-]+$/.exec(rule)?.[1];
  const isImported = plugin !== undefined && demands.some((one) => one.value.includes(`eslint-plugin-${plugin}`));
  return isImported && !old.some((one) => `${one.keys} ${one.value}`.includes(plugin));
}

export function mayBeRemoved(setting: Setting, { now, added }: Comparison): boolean {
  const { keys, value } = setting;
  const adds = (name: string) => added.some((one) => isOn(one) && one.keys.includes(name));
  if (place(setting) === 'include') return adds('references') || /^[\w.-]+\.config\.\w+$/.test(value);
  const strict = [...keys.slice(0, -1), 'strict'].join('.');
  if (PART_OF_STRICT.test(keys.at(-1) ?? ''))
    return now.some((one) => place(one) === strict && /^true$/i.test(one.value));
  if (keys[0] === 'lints') return added.some((one) => place(one) === 'lints.workspace' && one.value === 'true');
  return ABOUT_THE_PROJECT.test(keys.at(-1) ?? '') || (keys[0] === 'organizeImports' && adds('organizeImports'));
}
