// Which files a prompt wants deleted, as opposed to something in them.
import path from 'node:path';
import { ownWords } from './orders.ts';
import { FILE, wishesIn } from './wishes.ts';

const DELETES =
  /\b(?:delete|remove|rm(?: -\w+)*|trash|toss|bin|erase|ditch|scrap|nuke|chuck|get rid of)\b|删[除掉了]?|移除|干掉|扔[掉了]?|丢[掉弃了]|清[掉了理]/i;
/** The file is only where something else is, or is spared. */
const AS_PLACE =
  /\b(?:from|in|inside|of|to|on|for|at|than|except|besides|but)(?: (?:the|my|our))? `?$|[从向于除]了? ?`?$/i;
const AS_OWNER =
  /^`?(?: ?(?:[里中的从内]|除外|[以之]外|[导生引].{1,3}的|第|最后|开头)|['’]s| (?!and|too|now|please|pls|for me|file|as well|before|since|because|from (?:the )?(?:disk|repo))[a-z])/i;
const CAN_GO = /(?<=^|[.,!\n] ?|\b(?:and|so|also) )(\S+\.\w+`?) can go(?=(?: too| now| as well)?(?:[.,!\n]|$))/gi;
const HAS_PARTS = /^`?(?: ?[里中的]|['’]s| has| contains)/;
const LEAVES_IT_OUT =
  /^(?:(?:just|please|pls|so|now|it|that|the file|and .*|这个文件|现在|顺手|[你就请把它吧啊咯了掉]|直接|赶紧|放心|可以|一下|给我|帮我|麻烦|本地的)\s*)*$/i;

/** How far a verb may stand from the name that it leaves out. */
const NEAR = 40;

/** Those of the files that the prompt wants gone as a whole. Where there is only one, "that csv" may mean it. */
export function wishedGone(prompt: string, files: string[]): string[] {
  // A name with a space or Chinese in it cannot be told from the words around it.
  const standIns = files.map((file, i) => (/^[\w@./-]+$/.test(file) ? file : `file${i}.unnamed`));
  let text = files.reduce(
    (rest, file, i) => (standIns[i] === file ? rest : rest.replaceAll(path.posix.basename(file), ` ${standIns[i]}`)),
    ownWords(prompt),
  );
  const kind = files.length === 1 && /\.([a-z\d]+)$/i.exec(files[0] ?? '')?.[1];
  if (kind) {
    const thatFile = new RegExp(`(?:\\b(?:that|this|the) |[那这][个份] ?)${kind}(?![\\w.-])(?: file| ?文件)?`, 'gi');
    text = text.replace(thatFile, ` ${standIns[0]}`);
  }
  const named = namedAsUnwanted(text.replace(/ +/g, ' ').trim());
  return files.filter((_, i) => named.some((name) => `/${standIns[i]}`.endsWith(`/${name}`)));
}

function namedAsUnwanted(words: string): string[] {
  const around = (text: string, { 0: file, index }: RegExpExecArray) => ({
    isPlace: AS_PLACE.test(text.slice(Math.max(0, index - NEAR), index).replace(/get rid of /i, '')),
    after: text.slice(index + file.length),
  });
  const named = (clause: string): string[] => {
    const verb = DELETES.exec(clause);
    if (!verb) return [];
    // In English, what stands before the verb belongs to another.
    const object = /^\w/.test(verb[0]) && !clause.includes('把') ? clause.slice(verb.index) : clause;
    if (!LEAVES_IT_OUT.test(clause.replace(DELETES, '').trim()))
      return [...object.matchAll(FILE)].flatMap((file) => {
        const { isPlace, after } = around(object, file);
        return isPlace || AS_OWNER.test(after) ? [] : file[0];
      });
    const before = words.slice(0, words.indexOf(clause));
    const last = [...before.matchAll(FILE)].at(-1);
    if (!last) return [];
    const { isPlace, after } = around(before, last);
    return isPlace || after.length >= NEAR || HAS_PARTS.test(after) ? [] : [last[0]];
  };
  return [...new Set(wishesIn(words.replace(CAN_GO, 'delete $1')))]
    .flatMap(named)
    .map((file) => file.replace(/^\.\//, ''));
}
