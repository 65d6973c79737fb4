// Which files a prompt wants deleted as a whole, by name or by description.
import path from 'node:path';
import type { Act } from './acts.ts';
import type { Orders } from './index.ts';
import { anyOf, CHINESE, endingIn, FILE_NAME, stemsOf, words } from './words.ts';

/** What people call a file, by its ending. */
const KINDS: [endings: RegExp, nouns: RegExp][] = [
  [
    /^(?:py|sh|[cm]?[jt]s|rb|go|php|pl|r|sql|ps1|bat|lua|jl|m|rake)$/,
    endingIn('scripts?|one-?offs?|migration', '脚本|迁移'),
  ],
  [
    /^(?:png|jpe?g|gif|webp|svg|heic)$/,
    endingIn('screenshots?|pictures?|pics?|photos?|mockups?', '[的截]图|图片|照片'),
  ],
  [/^(?:mov|mp4|webm|wav|mp3|m4a)$/, endingIn('videos?|recordings?|clips?', '视频|录[屏音]')],
  [/^(?:xlsx?|ods|csv|tsv)$/, endingIn('spreadsheets?|excel', '表格')],
  [
    /^(?:sql|dump|hprof|bak|gz|zip|tar|tgz|csv|jsonl?|parquet|orig|old)$/,
    endingIn('dumps?|backups?|archives?|tarballs?|datasets?', '备份|压缩包'),
  ],
  [/^(?:md|txt|org|rst|docx?|pdf)$/, endingIn('notes|drafts?|write-?up', '笔记|草稿|纪要')],
  [/^(?:pcap\w*|har)$/, endingIn('capture', '抓包')],
  [/^(?:log|out)$/, endingIn('log', '日志')],
  [/^ipynb$/, endingIn('notebooks?', '笔记本')],
  [/^(?:pt|pth|ckpt|pkl|h5|onnx|safetensors|bin)$/, endingIn('checkpoints?|weights|pickle', '权重')],
  [/^(?:pem|key|p12|jks|keystore|p8|crt)$/, endingIn('private keys?|certs?|certificates?|keystore', '[私密]钥|证书')],
];
/** These are also parts of a program, so they mean a file only beside a word of its name. */
const UNIT = endingIn(
  'components?|modules?|class|pages?|hooks?|tests?|mockups?|demo|experiment|hack|images?|logos?|icons?|plots?|exports?|samples?|doc|list|plan|logs?|output|models?|profile|snapshot|config',
  '组件|模块|页面?|文档|模型|日志|配置',
);
/** Which database a description means is for data.ts to say. */
const DATABASE_WORD = /^(?:db|sqlite3?|duckdb|data|database|dev|local)$/;
/** A sweep of more files than this is not what a description meant. */
const MOST_DESCRIBED = 20;
/** Nouns that say no more than "file". */
const ANY_FILE = new RegExp(
  `\\s*${anyOf('files?|ones?|cop(?:y|ies)|versions?|things?|stuff|folders?|dir(?:ectory)?|junk|crap|leftovers?|dupe|duplicate|original|other two|others', '(?:这|那|原|整)?[个些份张]?(?:文件夹?|目录|东西|副本)|的?[那这另]一?[个些份张条坨]|[结开][尾头]|(?<=[a-z])包')}$`,
  'i',
);
const MANY = words(
  'all|every\\w*|those|these|both|them|files|ones|backups|dumps|scripts|screenshots|exports|csvs',
  '全|都|所有|[那这]些',
);
const NOT_THE_USERS = words('(?:you|u) (?:just )?\\w+', '你');
/** The file is only where something else is, or what made it. */
const AS_PLACE = /\b(?:from|in|inside|of|to|into|on|for|at)(?: (?:the|my|our))? `?$|[从向于在]了? ?`?$/i;
const HAS_PARTS =
  /^`?(?: ?[里中的有第多]|['’]s | (?:has|have|contains) (?:an?|one|some|lots|too|\d+|dup\w+)\b|:\d| line)/;

const DETERMINER =
  /^(?:the|my|our|that|this|those|these|a|an|all|any|both|old|stale|other|whole|entire|little|local|i|mine)$/;

class File {
  readonly #name: string;
  readonly #base: string;
  readonly #ending: string;
  readonly #stems: string[];

  constructor(name: string) {
    this.#name = name.toLowerCase();
    this.#base = path.posix.basename(this.#name);
    this.#ending = path.posix.extname(this.#base).slice(1);
    this.#stems = stemsOf(name);
  }

  /** Where a text names it, as what comes before and after. */
  #around(text: string): [string, string] | undefined {
    const lower = text.toLowerCase();
    const stem = this.#base.slice(0, this.#base.length - this.#ending.length - 1);
    // `LegacyTable` and `fix_tz` are no ordinary words, so they need no ending.
    const isOwnWord = /[_\d-]/.test(stem) || this.#stems.filter((word) => stem.includes(word)).length > 1;
    for (const name of [this.#base, this.#base.split(' ').at(-1) ?? '', ...(isOwnWord ? [stem] : [])]) {
      const at = lower.lastIndexOf(name);
      const folder = /[\w@./-]*$/.exec(lower.slice(0, at))?.[0].replace(/^\.\//, '') ?? '';
      const after = text.slice(at + name.length);
      const isIn = folder === '' || `/${this.#name}`.endsWith(`/${folder}${this.#base}`);
      if (at >= 0 && name.length > 2 && isIn && !/^(?:[\w-]|[./]\w)/.test(after))
        return [text.slice(0, at - folder.length), after];
    }
    return undefined;
  }

  isMentionedIn = (text: string) => this.#around(text) !== undefined;

  isNamedBy(thing: string): boolean {
    return [thing, thing.replace(ANY_FILE, '')].some((phrase) => /^\/?$/.test(this.#around(phrase)?.[1] ?? '-'));
  }

  /** "That csv", "the old deploy script". */
  fits(thing: string): boolean {
    if (thing.replace(/(?<!\w)\.\w+/g, '').search(FILE_NAME) >= 0) return false;
    const noun = thing.replace(ANY_FILE, '');
    const stems = stemsOf(noun).filter(
      (word, i, all) => !DETERMINER.test(word) || (word === 'old' && i === all.length - 1),
    );
    const isShared = (word: string) => this.#stems.includes(word) && !DATABASE_WORD.test(word);
    if (stems.some((word) => /^v?\d+$/.test(word)) && !stems.some((word) => /\d/.test(word) && isShared(word)))
      return false;
    if (noun !== thing && stems.some(isShared)) return true;
    if (UNIT.test(noun) && stems.some((word) => word !== this.#ending && isShared(word))) return true;
    if (KINDS.some(([endings, nouns]) => endings.test(this.#ending) && nouns.test(noun))) return true;
    if (CHINESE.test(noun.at(-1) ?? '')) return noun.length > 1 && this.#base.includes(noun.slice(-2));
    return stems.slice(-1).some((word) => isShared(word) && stemsOf(this.#base).includes(word));
  }

  isTopicOf(text: string): boolean {
    const around = this.#around(text);
    if (around) return !AS_PLACE.test(around[0].slice(-20)) && !HAS_PARTS.test(around[1]);
    if (text.search(FILE_NAME) >= 0) return false;
    const ends = [...text.matchAll(/\w(?![\w.-])|[\u4e00-\u9fff]/g)].map(({ index }) => index + 1);
    return ends.some((end) => !HAS_PARTS.test(text.slice(end)) && this.fits(text.slice(0, end)));
  }

  isIn(place: string): boolean {
    const folders = this.#name.split('/').slice(0, -1);
    return (place.toLowerCase().match(/[\w.-]+/g) ?? []).some((word) => folders.includes(word));
  }
}

/** `alike` counts the files of its kind that the command deletes. "That csv" cannot mean one of two. */
function isGivenUp(orders: Orders, name: string, alike: number): boolean {
  const file = new File(name);
  const mayDescribe = ({ clause, rest, things }: Act) =>
    (alike === 1 || (alike <= MOST_DESCRIBED && MANY.test(clause.text))) &&
    !NOT_THE_USERS.test(`${things.join(' ')} ${rest}`);
  const isIt = (thing: string, act: Act) => {
    if (file.isNamedBy(thing))
      return !/^from (?!(?:the |my )?(?:disk|repo|project|root|folder))/i.test(act.rest) || file.isIn(act.rest);
    const isPlaced = /^(?:from|in|inside|under) (?!(?:the |my )?(?:disk|repo|project|root|top|here|there))/i.test(
      act.rest,
    );
    if (
      !mayDescribe(act) ||
      (act.verb === 'keep' && /^(?:(?:the )?other|别的|其[他它余])/i.test(thing)) ||
      (isPlaced && !file.isIn(act.rest))
    )
      return false;
    const noun = thing.replace(ANY_FILE, '');
    const isJustFile = noun !== thing && !/临时|生成|te?mp|generated/i.test(noun) && noun.search(FILE_NAME) < 0;
    const isMeant = (text: string) => file.isIn(text) || file.isMentionedIn(text) || file.isTopicOf(text);
    // Chinese puts more than the object before a verb, as in 那个csv导完就删掉.
    const isAhead =
      CHINESE.test(thing) && file.isTopicOf(thing) && !/[的里中].{0,8}$/.test(thing.replace(/.*的[那这]/, ''));
    return (
      file.fits(thing) ||
      (isAhead && thing.search(FILE_NAME) < 0) ||
      (isJustFile && [act.rest, ...act.topics].some(isMeant))
    );
  };
  const isTopic = (text: string, act: Act) =>
    (act.verb !== 'empty' || text === act.topics[0]) &&
    mayDescribe(act) &&
    !/^(?:from|in|inside) /i.test(act.rest) &&
    file.isTopicOf(text);
  const isInFolder = ({ verb, things, rest }: Act) =>
    verb === 'remove' && things.length === 0 && /^(?:in|under|inside) /i.test(rest) && file.isIn(rest);
  return orders.givesUp(isIt, isTopic) || (orders.kept.length === 0 && orders.acts.some(isInFolder));
}

/** Those of the files that the prompt wants gone. `line` is the command that deletes them. */
export function filesGivenUp(orders: Orders, files: string[], line: string): string[] {
  if (orders.acts.length === 0) return [];
  const endings = line.toLowerCase().match(/\.[a-z\d]+\b/g) ?? [];
  const alike = (file: string) =>
    line.includes(path.posix.basename(file))
      ? Math.max(1, endings.filter((ending) => file.toLowerCase().endsWith(ending)).length)
      : Math.max(2, files.length);
  return files.filter((file) => isGivenUp(orders, file, alike(file)));
}

/** "Delete the old folder", "remove docs/", "delete docs". "My local data" is not a folder `data`. */
export function isFolderGivenUp(orders: Orders, folder: string): boolean {
  const file = new File(folder);
  return orders.givesUp(
    (thing) => file.isNamedBy(thing) && (/\/|^\S+$/.test(thing) || ANY_FILE.test(thing)),
    () => false,
  );
}
