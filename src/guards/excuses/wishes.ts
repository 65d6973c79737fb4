// A looser reading than that of orders.ts, for what is easily put right: a setting, or a file that a checkpoint holds.
// Words may come in any order, in English or Chinese. Whatever makes a clause a question, a ban, a report or a plan
// rules it out.
import { DESIGN, NOT_NOW, statementsIn } from './chinese-orders.ts';
import { CONDITION, DESIGN as DESIGN_IN_ENGLISH, ownWords } from './orders.ts';

const CLAUSE_END =
  /[，,：。！？；!?;\n、]|\.\s|(?<!["']):\s|(?<=[\u4e00-\u9fff]) +(?=[\u4e00-\u9fff])|(?=然后|顺便|另外)| (?:but|so|then) /;
const POLITE = /\b(?:can|could|would|will) you\b/i;
const BANS = /\b(?:not|never|no(?!-)|without|dont|nor)\b|n['’]t\b|不(?![了需]|要了|[让许]用)|别(?!的)|没|勿/i;
const LATER_OR_OTHERS =
  /\b(?:i['’](?:ll|ve)|already|maybe|later|whether|who\w*|[sa]\w+one|they|s?he|remind|propos\w+|suggest\w*)\b|之前[^，。]*过|[了过]再|提醒|应该|标题|[“「]|考虑|[记写]个|误|[刚曾]说|隔壁|上家|让用户|有个|搜|查一?下|统计/i;
const QUESTION = /\?\s*$|^\s*(?:what|why|where|how|is|are|does|did|should|would)\b/i;

const FILE = /(?<![\w@./-])[\w@./-]*[\w-]\.[a-z]\w*/gi;

const isForLater = (text: string) =>
  [NOT_NOW, LATER_OR_OTHERS, DESIGN, DESIGN_IN_ENGLISH].some((words) => words.test(`${text.replace(FILE, ' ')}，`));

/** The clauses that may tell the agent to do something now. */
export function wishesIn(prompt: string): string[] {
  let isUnderPlan = false;
  return statementsIn(ownWords(prompt)).flatMap((sentence) => {
    const isListed = /^\s*(?:[-*•]|\d+[.)、])\s/.test(sentence);
    if (!isListed && sentence.trim()) isUnderPlan = isForLater(sentence) || CONDITION.test(sentence);
    if ((QUESTION.test(sentence) && !POLITE.test(sentence)) || CONDITION.test(sentence)) return [];
    let isPlan = isListed && isUnderPlan;
    return sentence.split(CLAUSE_END).flatMap((clause) => {
      isPlan ||= isForLater(clause);
      return isPlan || BANS.test(clause) ? [] : clause.trim() || [];
    });
  });
}

const DELETES =
  /\b(?:delete|remove|rm(?: -\w+)*|trash|toss|bin|erase|ditch|scrap|nuke|chuck|get rid of)\b|删[除掉了]?|移除|干掉|扔[掉了]?|丢[掉弃了]|清[掉了理]/i;
/** The file is only where something else is, or is spared. */
const AS_PLACE =
  /\b(?:from|in|inside|of|to|on|for|at|than|except|besides|but)(?: (?:the|my|our))? `?$|[从向于除]了? ?`?$/i;
const AS_OWNER =
  /^`?(?: ?(?:[里中的从内]|除外|[以之]外|[导生引].{1,3}的|第|最后|开头)|['’]s| (?!and|too|now|please|pls|for me|file|as well|before|since|because|from (?:the )?(?:disk|repo))[a-z])/i;
const HAS_PARTS = /^`?(?: ?[里中的]|['’]s| has| contains)/;
const LEAVES_IT_OUT =
  /^(?:(?:just|please|pls|so|now|it|that|the file|and .*|这个文件|现在|顺手|[你就请把它吧啊咯了掉]|直接|赶紧|放心|可以|一下|给我|帮我|麻烦|本地的)\s*)*$/i;

/** How far a verb may stand from the name that it leaves out. */
const NEAR = 40;

/** The files that the prompt wants gone as a whole, by the names that it gives them. */
export function wishedGone(prompt: string): string[] {
  const words = ownWords(prompt);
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
  return [...new Set(wishesIn(prompt))].flatMap(named).map((file) => file.replace(/^\.\//, ''));
}
