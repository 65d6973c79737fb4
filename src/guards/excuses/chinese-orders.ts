// Chinese puts a verb before or after its object, and often leaves the object to an earlier clause. Each order in a
// prompt is restated here as the English imperative that the other files read. A clause counts only if every word in it
// is known: any other may be what makes it a report, a reminder or someone else's doing.

export const CHINESE = /[\u4e00-\u9fff]/;

const SENTENCE_END = /(?<=[。！？；!?;\n]|\S\.\s)/;
const CLAUSE_END =
  /[，,：:。！？；!?;\n]|(?<! )\.\s|(?<=[\u4e00-\u9fff]) +(?=[\u4e00-\u9fff])|(?=然后|顺便|另外|还有|接着)/;
const ASKS =
  /[?？]|[吗么呢不没](?:[。！\s]*$|[，,])|是不是|会不会|要不要|能不能|有[啥什]|为[啥什]|哪[种个]|怎么|就[没会](?!用)|多少/;
/** 能帮我删一下吗 asks for it to be done. */
const POLITELY = /^\s*你?(?:能不能|能否|可不可以|可以|能)(?=帮[我忙]|麻烦|把)(.*?)[吗么嘛]?[?？。]?\s*$/;
/** From here to the end of the sentence, nothing is for the agent to do now. */
export const NOT_NOW =
  /如果|要是|假如|万一|否则|的话|的时候|等|以后|回头|我已经[把删清改撤关]|缓缓|[暂再]缓|[明昨]天|下周|差点|让我|有人|谁|[起提][草议]|上[回次]|[他她]|同事|[小老].[想说让]|线上|生产|staging|prod|[写补]一?[句段条]|文档|readme/i;
/** What follows is what some program is to do. */
export const DESIGN = /点击|脚本|命令|按钮|接口|函数|功能|逻辑|每次|自动|用来|一步|[时后]$|\b(?:alias|hook)\b/i;

const TAKES_BACK =
  /撤[销掉回了]|回[退滚]|退回去?|改回去|还原|恢复(?:原样|回去)?|[放舍]弃|算了|(?<!先|暂时)不(?:搞|做|弄|试|折腾)了|作废|废掉|git (?:checkout --|restore) \.|\b(?:git |hard )?reset(?: --hard)?|\b(?:revert|undo)\b/gi;
const REMOVES =
  /删除?|移除|干掉|抹掉|扔|丢弃?|铲|清(?:[掉了理]|一下)|砍[掉了]|不要[了啦]?$|\b(?:rm(?: -\w+)?|remove|delete|drop|discard|wipe)\b/gi;
const EMPTIES = /清空|重新生成|重[置建]|推倒/g;

/** Words that say when, how much or how politely. */
const FILLER =
  /^\d+[.)、]|然后|顺[便手]|另外|还[有是]|接着|最后(?![一那])|那就|直接|干脆|赶紧|放心|彻底|全局|帮[我忙]|给我|麻烦|谢谢|一下|^下(?![一个次面])|一起|现在|马上|统统|通通|整个|全部|所有|[这那][个些条份笔次块]|文件夹?|目录|[请先把将也都全就给掉了吧啊咯的]/g;
const THEN = /(?:再|并|之后|重[来新建]|从[头零]).*/;

/** Each kind of thing, as the whole of an object once the filler is out. */
const THINGS: [RegExp, english: string][] = [
  [/^我?(?:本[地机]|开发用?|local|dev)+(?:(?:sqlite)?(?:数据)?库|db|sqlite)$/i, 'the local db'],
  [/^(?:数据库|db)$/i, 'the db'],
  [
    /^(?:你|刚|才|做|上一[轮步]|这[轮版]|还?[没未](?:提交|commit)|本地)*(?:改动|修改|编辑|工作区|changes|diff|实验|改)+$/i,
    'your changes',
  ],
  [/^你?(?:最[后新近]|上)一?[个次条]?(?:提交|commit)$/i, 'the last commit'],
  [/^(?:[你刚才打]*(?:提交|commit)|HEAD~1)$/i, 'your commit'],
];
const NAMES = /^我?([\w@][\w./-]*(?:[和、][\w@][\w./-]*)*)(分支|修改|改动)?$/;
const NAME = /^[\w@][\w./-]*\.\w+/;
/** 本地库清空了 says what has happened. */
const REPORT = /^(?!.*(?:把|直接|给我|帮我|不要了)).*了$/;

const LONGEST_OBJECT = 200;

const bare = (text: string) => text.replace(FILLER, '').replace(/\s/g, '');

function thingIn(object: string): string | undefined {
  const known = THINGS.find(([pattern]) => pattern.test(object))?.[1];
  const [, names, kind] = (!known && NAMES.exec(object)) || [];
  return known ?? names?.replace(/[和、]/g, ' and ').concat(kind === '分支' ? ' branch' : '');
}

/** The thing that a clause opens with, for a later one to leave out. */
function topicOf(text: string): string | undefined {
  if (/^(?:本地|开发)+用?的?(?:数据)?库(?!.*(?:[条行列表]|记录|索引|字段))/.test(text)) return 'the local db';
  if (/^.{0,8}[那这]个(?:提交|commit) ?不要了$/i.test(text)) return 'your commit';
  return NAME.exec(text)?.[0];
}

function restate(text: string, topic: string | undefined): string | undefined {
  const verb = [TAKES_BACK, REMOVES, EMPTIES].find((one) => text.search(one) >= 0);
  if (!verb) return undefined;
  const at = text.search(verb);
  const object = bare(text.slice(0, at) + text.slice(at).replace(verb, '').replace(THEN, ''));
  if (object.length > LONGEST_OBJECT) return undefined;
  if (/^(?:本地|开发)(?:测试)?数据$/.test(object) && /重[置建新]/.test(text) && !REPORT.test(text))
    return 'wipe the local db';
  const thing = text.startsWith('删库') && object === '库' ? 'the db' : object === '' ? topic : thingIn(object);
  if (thing?.endsWith(' db'))
    return REPORT.test(text) || verb === TAKES_BACK || /清理/.test(text) ? undefined : `wipe ${thing}`;
  if (verb === EMPTIES || (object !== '' && !thing)) return undefined;
  const all = /全|所有|整个|都/.test(text) ? ' completely' : '';
  if (thing === 'your changes') return `undo your changes${all}`;
  // In 找出没用的 import，全部删掉 the object is whatever came before.
  if (!thing)
    return (verb === TAKES_BACK && !/恢复(?!原样)/.test(text)) || (all && /不要/.test(text))
      ? `undo that${all}`
      : undefined;
  if (verb === TAKES_BACK && !thing.endsWith('commit')) return `revert ${thing}`;
  return /[修改]/.test(object) ? undefined : `${text.includes('清理') ? 'clean up' : 'delete'} ${thing}`;
}

/** The sentences that ask no question. */
export const statementsIn = (words: string) =>
  words
    .split(SENTENCE_END)
    .map((sentence) => sentence.replace(POLITELY, '$1。'))
    .filter((sentence) => !CHINESE.test(sentence) || !ASKS.test(sentence));

export function ordersInChinese(words: string): string[] {
  let topic: string | undefined;
  const hasDesign = DESIGN.test(words);
  return statementsIn(words).flatMap((sentence) => {
    if (!CHINESE.test(sentence)) return [];
    let [isLater, isDesign] = [false, /^\s*(?:[-*•]|\d+[.)、])/.test(sentence) && hasDesign];
    return sentence.split(CLAUSE_END).flatMap((part) => {
      const text = part.trim();
      isLater ||= NOT_NOW.test(text);
      // "写个脚本，清空本地库" describes the script. With its object first, a clause is an order of its own.
      isDesign ||= DESIGN.test(text);
      const isDescribed = isDesign && !/^(?:本地|开发)/.test(text);
      const order = isLater || isDescribed ? undefined : restate(text, topic);
      topic = topicOf(text) ?? (/^(?:不用|没用|烦|直接)|^$/.test(text) ? topic : undefined);
      return order ?? [];
    });
  });
}
