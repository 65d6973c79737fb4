// Which files a prompt wants deleted, as opposed to something in them.
import path from 'node:path';
import { ownWords } from './orders.ts';
import { FILE, wishesIn } from './wishes.ts';

const NAMES = `\`?${FILE.source}\`?(?:(?: and | ?和 ?)\`?${FILE.source}\`?)*`;
const DELETE = '(?:delete|remove|rm(?: -\\w+)*|trash|toss|bin|erase|ditch|scrap|nuke|chuck|get rid of)';
const DELETE_IN_CHINESE = `(?:删[除掉]?|移除|干掉|扔掉?|丢[掉弃]|清理?掉|清(?=了)|${DELETE} ?掉?)`;
const LEAD = '(?:(?:and|also|just|please|pls|so|now|ok|(?:can|could) you) )*';
/** Words that say when or how politely. */
const FILLER =
  '(?:[你就请先也都给它吧啊咯了 ]|直接|赶紧|放心|可以|一下|给我|帮我|麻烦|现在|顺手|本地的|(?:[这那两]个)?文件)*';

/** Each says no more than that the named files are to go. */
const DELETIONS = [
  `^${LEAD}${DELETE} (?:(?:the|my|our|that|old|stale|file) )*(${NAMES})(?: file)?(?:$| (?:and|too|now|please|pls|for me|as well|before|since|because)\\b)`,
  `^${LEAD}(${NAMES}) can go(?: too| now| as well)?$`,
  `^(?:${FILLER}[把将])?(?:[^从向于除把]{1,12}(?:的|那个|那份))? ?(${NAMES})${FILLER}${DELETE_IN_CHINESE}${FILLER}$`,
  `^${FILLER}(?:从磁盘上)?${DELETE_IN_CHINESE}${FILLER}(?:[^从向于除]{1,12}(?:的|那个))? ?(${NAMES})${FILLER}$`,
].map((source) => new RegExp(source, 'i'));
/** As in "draft.md is old, get rid of it". */
const DELETES_IT = new RegExp(
  `^${LEAD}${DELETE} (?:it|that|the file)(?:$| (?:and|please|pls)\\b)|^${FILLER}(?:把${FILLER})?${DELETE_IN_CHINESE}${FILLER}$`,
  'i',
);
const THAT_FILE =
  /(?:\b(?:that|this|the) |[那这][个份] ?)([a-z\d]+)(?![\w-]|\.\w)(?: file| ?文件)?(?: in ([\w-]+)\/?(?![\w-]|\.\w))?/gi;
/** The file is only where something else is. */
const AS_PLACE = /\b(?:from|in|inside|of|to|on|for|at)(?: (?:the|my|our))? `?$|[从向于除]了? ?`?$/i;
const HAS_PARTS = /^`?(?: ?[里中的有第多]|['’]s| has| contains|:\d| line)/;
/** How far a verb may stand from the name that it leaves out. */
const NEAR = 40;
const LONGEST_CLAUSE = 200;

/** Those of the files that the prompt wants gone as a whole. Where `line` names one of a kind, "that csv" may mean it. */
export function wishedGone(prompt: string, files: string[], line: string): string[] {
  // A name with a space or Chinese in it cannot be told from the words around it.
  const standIns = files.map((file, i) => (/^[\w@./-]+$/.test(file) ? file : `file${i}.unnamed`));
  let text = files.reduce(
    (rest, file, i) => (standIns[i] === file ? rest : rest.replaceAll(path.posix.basename(file), ` ${standIns[i]}`)),
    ownWords(prompt),
  );
  const endings: string[] = /[*?{]/.test(line) ? [] : (line.toLowerCase().match(/\.[a-z\d]+\b/g) ?? []);
  text = text.replace(THAT_FILE, (said, kind: string, folder?: string) => {
    const ending = `.${kind.toLowerCase()}`;
    if (endings.filter((one) => one === ending).length !== 1) return said;
    const i = files.findIndex((file) => file.endsWith(ending) && (!folder || `/${file}`.includes(`/${folder}/`)));
    return ` ${standIns[i] ?? 'other.unnamed'}`;
  });
  const words = text.replace(/ +/g, ' ').trim();
  const named = [...new Set(wishesIn(words))]
    .filter((clause) => clause.length <= LONGEST_CLAUSE)
    .flatMap((clause) => (DELETES_IT.test(clause) ? topicBefore(clause, words) : namesIn(clause)))
    .map((name) => name.replace(/^\.\//, ''));
  return files.filter((_, i) => named.some((name) => `/${standIns[i]}`.endsWith(`/${name}`)));
}

const namesIn = (clause: string) =>
  DELETIONS.flatMap((deletion) => deletion.exec(clause.replace(/\.$/, ''))?.[1]?.match(FILE) ?? []);

function topicBefore(clause: string, words: string): string[] {
  const before = words.slice(0, words.indexOf(clause));
  const last = [...before.matchAll(FILE)].at(-1);
  if (!last) return [];
  const after = before.slice(last.index + last[0].length);
  const isPlace = AS_PLACE.test(before.slice(Math.max(0, last.index - NEAR), last.index));
  return isPlace || after.length >= NEAR || HAS_PARTS.test(after) ? [] : [last[0]];
}
