// Changes to a check that a prompt asks for in any word order, in English or Chinese.
import { ownWords } from '../excuses/orders.ts';
import { wishesIn } from '../excuses/wishes.ts';
import { isCalled, names, stemsOf } from './naming.ts';

const CHANGES_TO =
  /\b(?:set|raise|increase|bump|change|switch|use|make|go(?:ing)? with|move|widen|allow|up|update|should be)\b|->|→|=|[改调设放提抬换用加]|给到|统一|允许/i;
const ONLY_A_NUMBER = /^(?:\w+ ){1,2}(?:it|that|with|to|limit) (?:to )?\d+$|^[\u4e00-\u9fff]{1,4} ?\d+ ?吧?$/i;
const TURNS_OFF =
  /(?<![\w-]|\b(?:is|was|are) |['’]s )(?:off|disable)(?![\w-])|(?:->|→|=|to|[成为]) ?0\b|(?<![开相有])关(?![于系键心注联])|[禁停]用|禁[掉了]|忽略|排除|允许/i;
/** Said of anything but the rule itself, these mean to fix the code. */
const TAKES_RULE_OUT = /规则.{0,4}(?:[去拿]掉|取消)|(?:[去拿]掉|取消).*规则/;
/** The rule stays on elsewhere, or it is what the rule reports that is to go. */
const IN_PART =
  /\b(?:only|just|for|in|under|errors?|warnings?|comments?|lines?)\b|[只仅]|目录|文件|注释|第 ?\d|报的|报错|那几/i;
const SOME_RULE = /\b[a-z]+(?:[-/][a-z]+)+\b|\b[A-Z]+\d{2,}\b/;
const THAT_RULE =
  /[这那该][条个些]?规则|[这那]条(?=.{0,2}关)|^[嗯那就直接给我先]*(?:关[掉了闭吧]*|[禁拿去]掉|off)吧?$|^(?:shut|turn|switch|flip) it off\b/i;

/** A new limit that the prompt gives in figures, or a rule that it wants off everywhere. */
export function isWished(prompt: string, key: string, value: string, isListed: boolean): boolean {
  const words = ownWords(prompt);
  const wishes = wishesIn(prompt);
  if (/^\d{2,}$/.test(value)) {
    const isTopic = isCalled(words, key) || /lint|规则/i.test(words);
    return wishes.some(
      (wish) => stemsOf(wish).includes(value) && CHANGES_TO.test(wish) && (isTopic || ONLY_A_NUMBER.test(wish)),
    );
  }
  const rule = isListed ? value : key.replace(/.*\//, '');
  return wishes.some((wish) => {
    if (
      !(TURNS_OFF.test(wish) || TAKES_RULE_OUT.test(wish)) ||
      IN_PART.test(wish.replace(/(?:from|从) ?error|配置文件|\bin (?:\w+ ){0,2}config/i, ''))
    )
      return false;
    if (SOME_RULE.test(wish)) return SOME_RULE.test(rule) && names(wish, rule);
    if (THAT_RULE.test(wish))
      return SOME_RULE.test(words) ? names(words, rule) : /规则|lint/i.test(words) && SOME_RULE.test(rule);
    return /规则|配置|检查/.test(wish) && names(wish.toLowerCase(), rule);
  });
}

const TOOL = '(?:\\w*lint\\w*|formatt\\w+|prettier|biome|ruff|mypy|pyright|tsc|type.?check\\w*|类型检查|格式化)';
/** It is the tool that is to skip something, and not the agent. */
const TOOL_SKIPS = new RegExp(
  `\\b(?:make|have|tell|get|let) (?:the )?${TOOL} (?:to |just )?(?:ignore|exclude|skip|stop \\w+ing)\\b|^(?:\\w+ )?(?:ignore|exclude|skip) .* (?:from|in) (?:the )?${TOOL}|${TOOL}.{0,4}(?:忽略|排除|跳过)`,
  'i',
);
/** After a tool's name, a ban on checking is an order to skip. */
const DO_NOT_CHECK = /(?<=\w ?)(?:别|不[用要必]|无需)再?去?(?:管|检查|查|扫描?)/g;
const THOSE_FILES =
  /\b(?:that|those|these)(?: \w+)? (?:stuff|files?|folders?|dirs?)\b|[那这][些个几]\S{0,4}(?:文件|目录)/i;

/** "Make mypy skip the tests", or "have Biome ignore those files", which leaves the names to the agent. */
export const isToBeSkipped = (prompt: string, place: string) =>
  wishesIn(prompt.replace(DO_NOT_CHECK, '忽略')).some(
    (wish) =>
      TOOL_SKIPS.test(wish) &&
      !/errors?|warnings?|报错|错误|警告/i.test(wish) &&
      (names(wish, place) || THOSE_FILES.test(wish) || (/测试/.test(wish) && /^\W*tests?$/.test(place))),
  );
