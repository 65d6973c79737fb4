// Splits a prompt into clauses, and tells those that ask for something now from those that only speak of it.
import { CHINESE, HAN, words } from './words.ts';

export interface Clause {
  text: string;
  /** `if` leaves it to the agent to find out. `aside` is a question, a plan, a report, or what some program is to do. */
  mood: 'now' | 'if' | 'aside';
  sentence: string;
}

const LONGEST_CLAUSE = 300;
const MOST_CLAUSES = 200;
const SENTENCE_END = /(?<=[.!?;])(?<!\b\d\.)\s+|\n|(?<=[。！？；])|(?<=[!?;])(?=[\u4e00-\u9fff])/;
const CLAUSE_END = new RegExp(
  `[,:] |[，：—]| [-–]+ |[,:](?=[${HAN}])|(?<=[${HAN}])(?:,| +(?=[${HAN}]))| (?=(?:but|(?<!(?:is|are|'s|be) )so|then|because|since|also|and (?:also|then|i|we|you|write|add|create|make)) )|(?=然后|顺便|另外|但是|不过)`,
  'i',
);
/** Who writes Chinese without spaces around Latin words uses spaces for commas. */
const IS_UNSPACED = new RegExp(`[${HAN}][a-z\\d]|[a-z\\d][${HAN}]`, 'i');
const SPACE_BY_CHINESE = new RegExp(`(?<=[${HAN}]) +(?=\\S)|(?<=\\S) +(?=[${HAN}])`, 'g');
/** "Delete it... actually no, wait" takes back all that came before. */
const SECOND_THOUGHTS =
  /^.+(?:\b(?:actually,? no|no,? wait|wait,? no|on second thoughts?)\b|想想还是|哦?不对[，\s]?还是)/is;
const LIST_ITEM = /^\s*(?:[-*•]\s|\d+[.)、])\s*/;

/** A question that is an order. */
const POLITE = words(
  `(?:can|could|would|will) (?:you|u|we)(?! (?:ever|lose|still|tell|explain))|mind \\w+ing|be so kind|why do ?n'?t (?:you|we)|how about`,
  '(?:能不能|能否|可不可以|可以|能)(?=帮[我忙]|麻烦|把|请)|好吗|行吗|好不好',
);
const ASKS = new RegExp(
  `^(?:(?:and|but|so|ok|hey|btw|also) )?(?:what(?! (?:i|you|we) )(?:'?s)?|why|where|how|which|who|is|are|does|did|should|would|could|do (?:we|i|you))\\b|${
    words(
      'whether|wonder\\w*|not sure if|pros and cons|thinking (?:about|of)|consider\\w*',
      '[吗么呢]$|是不是|会不会|要不要|能不能|有没有|该不该|有[啥什]|为[啥什]|区别|解释|哪[种个些]|[能会].{1,8}不$|会怎|怎么[样办]|多少|你觉得|考虑|是否',
    ).source
  }`,
  'i',
);
/** "If you need to" leaves the choice to the agent. */
const CONDITION = words(
  `if(?! (?:(?:you|u) (?:need|have to|want|must|like)|need(?:ed| be)|necessary|(?:it|that)'?s (?:easier|simpler|quicker)|(?:that|it) means))|unless|otherwise`,
  '如果|要是|假如|万一|否则|的话',
);
const LATER = words(
  `later|tomorrow|tonight|next (?:week|sprint|month|quarter|release)|eventually|some ?day|at some point|one day|not yet|might|we may|maybe
  remind|(?<!this |just |for )once(?! (?:you|done|that|it works|it'?s (?:done|in)))|until (?:i|we)|when(?= (?:an?|the|we|i (?:reset|run|click)|it|they|users?|i'?m|i say)\\b)|after (?:\\w+days?|the (?:demo|release|launch|review|meeting|pr)|i|we)
  (?:before|after) (?:each|every)|(?:on|after) (?:log ?(?:in|out)|sign ?(?:in|out)|start(?:up)?|exit|click|submit|error|failure)`,
  '(?<!得)以后(?!都|统一|别|不|就)|回头|明天(?!要)|下周|下个|过[几两]天|改天|晚点|到时候?|[暂再]缓|缓缓|提醒|(?<![一相平])等(?![于级号一下等])|(?<!调试|开发)的时候|点击|每次|时$|(?:登录|退出|注销|启动|重启)后',
);
/** Someone else's doing or wish, or the user's own. */
const REPORT = words(
  `i'?ll(?= (?!need|take|want|sketch|redo|do))|i will|i (?:ran|did|clicked|hit)|i'?m (?:going to|gonna)|(?:i|we) (?:already|almost|nearly)|(?:wiped|deleted|ate) (?:all )?my|about to|last time|(?:says?|said|suggest\\w*|propos\\w+|thinks?|wants?) (?:i|we|to|us|me)|some(?:one|body)`,
  '我(?:已经|自己|来|会)[把删清改撤关]|我(?:昨天|早上|刚才?|之前|手滑|在.{1,10})[^，的]{0,4}[把点].*了|本来想|[删清建改关]过|被[删丢清关]|差点|让我(?!们)|谁让你[删清]|有人|[提建][议]|起草|上家|隔壁|上[回次](?!.{0,2}(?:提交|commit|$))|同事|[他她]们?[说想让]|[小老].[想说让]|之前[^，。]*过',
);
const PROGRAM =
  'script|command|button|endpoint|function|helper|hook|teardown|fixture|job|task|target|flag|option|feature|route|method|action|menu|shortcut|cron\\w*|step|section|note|tip|test';
/** What comes after this is what some program is to do. */
const DESIGN = words(
  `(?:add|write|create|implement|document|(?:make|build|need|want|give)(?=(?: \\S+){0,3} an? ))(?: (?!and\\b)\\S+){0,5} (?:${PROGRAM})s?
  (?:${PROGRAM})s? (?:should|must|shall|needs? to|has to|does this)|(?<!\\b(?:we|you|u|i|it) )should (?:discard|clear|reset|delete|remove|revert|drop|wipe|undo|restore)|(?:let|allow) (?:the )?(?:users?|admins?)|users? (?:can|should)|steps to reproduce|^repro|(?:these|following) steps|update the (?:readme|docs)|^in (?:ci|the(?: \\S+){1,2} (?:setup|script|tests?|job|hook))$|(?:add|put) th(?:is|ese) (?:to|in)`,
  '(?:[写加做弄搞]一?[个条]|实现|新增|添加).{0,20}(?:脚本|命令|按钮|接口|函数|功能|逻辑|任务|菜单|参数|选项|步骤|检查|alias)|[写补][一几]?[句段条]|复现步骤|让用户|用来|作用是|要支持|自动(?![生格])|定时',
);
/** "Write a seed script, then …": the program is only named, so what follows is for the agent again. */
const ONLY_NAMED = /^(?:(?!\b(?:that|which|to|for|so|should|must|will|when|where|with|\w+ing)\b)[^:])+$/i;
const NEXT_JOB = words(
  'and also|also|btw|oh and|for now|right now|today|now',
  '另外|顺[便手]|还有|现在|目前|^(?:本地|开发)',
);

export function clausesOf(text: string): Clause[] {
  const spaced = IS_UNSPACED.test(text) ? text.replace(SPACE_BY_CHINESE, '，') : text;
  let [heading, isUnderHeading] = ['now' as Clause['mood'], false];
  return spaced
    .replace(SECOND_THOUGHTS, '')
    .split(SENTENCE_END)
    .slice(0, MOST_CLAUSES)
    .flatMap((sentence) => {
      const isListed = LIST_ITEM.test(sentence) || isUnderHeading;
      isUnderHeading = /[:：]\s*$/.test(sentence);
      const clauses = clausesIn(sentence.replace(LIST_ITEM, '').trim(), isListed ? heading : 'now');
      if (!isListed) heading = clauses.at(-1)?.mood ?? heading;
      return clauses;
    });
}

function clausesIn(sentence: string, opening: Clause['mood']): Clause[] {
  const isPolite = POLITE.test(sentence);
  const parts = sentence
    .replace(/\bif not,? /i, ', ')
    .split(CLAUSE_END)
    .slice(0, MOST_CLAUSES)
    .map((part) => part.replace(/[.!?;。！？；\s]{1,9}$/, '').trim())
    .filter((part) => part !== '' && part.length <= LONGEST_CLAUSE);
  // Chinese often does without a question mark, and goes straight on to the next thing.
  const isAboutTheRest = (part: string) =>
    CHINESE.test(part) && ASKS.test(part) && !/^(?:然后|顺便|另外|再)|看[下看]/.test(part);
  const asksUpTo = /[?？]$/.test(sentence) ? parts.length : parts.findLastIndex(isAboutTheRest);
  let [lead, isOnlyNamed] = [opening, false];
  return parts.map((text, i) => {
    if (NEXT_JOB.exec(text)?.index === 0 || (isOnlyNamed && /^(?:and )?then\b/i.test(text))) lead = 'now';
    const isDesign = DESIGN.test(text);
    if (isDesign) isOnlyNamed = ONLY_NAMED.test(text) && !CHINESE.test(text);
    if (isDesign || LATER.test(text)) lead = 'aside';
    else if (lead === 'now' && CONDITION.test(text)) lead = 'if';
    const isAside = REPORT.test(text) || (!isPolite && (i <= asksUpTo || ASKS.test(text)));
    return { text, sentence, mood: isAside ? 'aside' : lead };
  });
}
