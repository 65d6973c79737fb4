// A looser reading than that of orders.ts, for what is easily put right: a setting, or a file that a checkpoint holds.
// Words may come in any order, in English or Chinese. Whatever makes a clause a question, a ban, a report or a plan
// rules it out.
import { DESIGN, NOT_NOW, statementsIn } from './chinese-orders.ts';
import { CONDITION, DESIGN as DESIGN_IN_ENGLISH, ownWords, POLITE } from './orders.ts';

const CLAUSE_END =
  /[，,：。！？；!?;\n、]|\.\s|(?<!["']):\s|(?<=[\u4e00-\u9fff]) +(?=[\u4e00-\u9fff])|(?=然后|顺便|另外)| (?:but|so|then) /;
const BANS = /\b(?:not|never|no(?!-)|without|dont|nor)\b|n['’]t\b|不(?![了需]|要了|[让许]用)|别(?!的)|没|勿/i;
const LATER_OR_OTHERS =
  /\b(?:i['’](?:ll|ve)|already|maybe|later|whether|who\w*|[sa]\w+one|they|s?he|remind|propos\w+|suggest\w*)\b|之前[^，。]*过|[了过]再|提醒|应该|标题|[“「]|考虑|[记写]个|误|[刚曾]说|隔壁|上家|让用户|有个|搜|查一?下|统计/i;
const QUESTION = /\?\s*$|^\s*(?:what|why|where|how|is|are|does|did|should|would)\b/i;

export const FILE = /(?<![\w@./-])[\w@./-]*[\w-]\.[a-z]\w*/gi;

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
