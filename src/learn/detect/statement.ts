import { anyOf } from './any-of.ts';
import { HAN, kindOfChinese, withoutTask } from './chinese.ts';
import { QUOTED } from './own-words.ts';
import { asksForFeature, isRequirement } from './requirement.ts';

/** A sentence that tells the agent how to work. */
export interface Statement {
  text: string;
  /** It says by itself that it is meant to last. Otherwise only repetition shows that. */
  lasting: boolean;
  forbids: boolean;
  prefer?: string;
  avoid?: string;
}

const QUESTION = anyOf(String.raw`
  (?:[?？吗呢]|(?<![什怎这那多])么)[\s"')!！。]*$|是不是|要不要|能不能|该不该|是否|为什么|为啥|怎么(?!又|还)|哪个|还是.*好|有没有
  ^(?:why|what|how|which|who|where|should|shall|is|are|does|did|do (?:we|you|i)|would|when (?:do|does|should|is))\b|\b(?:wonder|whether|curious)`);
const POLITE_REQUEST =
  /^(?:can|could|would|will) you (?:please )?(?=always|never|stop)|^(?:how many times|didn't i|haven't i)[^,:?]*[,:?]/i;
const ONE_OFF = anyOf(String.raw`
  \b(?:for now|for the moment|for today|right now|this time|this once|just once|one-off|temporar\w+|today|tonight|yet|until|till|at the moment|this (?:week|sprint|morning|afternoon))\b
  \b(?:for|in|on|during) (?:just )?(?:this|that|these|the next) (?!repo|project|code ?base|monorepo|team|machine|service|app\b|package|workspace|org|company|shop)\w+|\bjust (?:for|here|this)\b|\bwhile (?:i|we)\b
  这次(?!起|以后)|本次|这一次|暂时|临时|先别|先不|先用|今天|目前先|现在先|这回|这一?[个处行段](?!项目|仓库|工程|代码库|库|团队|服务|repo)`);
const NOT_MEANT = anyOf(String.raw`
  \b(?:maybe|perhaps|might|not sure|thinking (?:about|of)|considering|someday|eventually|used to|kidding|never ?mind|ideally|if we (?:were|had|ever)|i wish|suppose|imagine)\b
  \b(?:says?|said|told (?:me|us)|claims?|suggest(?:s|ed)|recommends|thinks|insists|wrote|according to|prefers|reads|states)\b(?<!\b(?:i|i've|i have|i already|i just|as i|like i|unless i|until i) (?:said|say))
  \b(?:my|our) (?:old|last|previous|former)\b|\b(?:they|other teams?|some people) (?:always|never|use)\b|^(?:add|write|put|print|show|display|translate|change|update)\b.*\b(?:saying|that says|note|sentence|warning|banner|readme)\b
  \b(?:prefer|rather (?:go with|have)) (?:the (?:\w+ )?(?:first|second|third|last|other|former|latter|old|new|previous|one|option|version|approach)|option|yours?|this|that|[a-d1-4]\b)|第[一二三]|方案|这个(?:版本|写法|名字)|后者|前者
  也许|可能|或许|考虑|说不定|听说|据说|(?<!我|我都|我就|再|跟你|和你)说(?!明|过|了)|建议|写着|以前|之前的公司|上家|以后再|以后(?:有空|有时间|会|要是)|他们`);

const FROM_NOW = anyOf(String.raw`
  \b(?:from now on|from here on|going forward|moving forward|in (?:the )?future|for future|henceforth|as a rule|by default|by convention|house (?:rule|style)|standing (?:rule|instruction|order)|rule of thumb|general rule|ever again|any ?more|next time|for the record)\b
  \b(?:that['’]?s|it['’]?s|this is) (?:the|our|a|how we) (?:\w+ )?(?:convention|policy|rule|standard|style|do)\b|\b(?:everywhere|in general|at all times|no exceptions|from this point|every (?:single )?time|(?:as|like) i (?:said|asked)|throughout|(?:goes|applies) (?:for|to) (?:all|every)\w*|everything you|whatever you|keep (?:that|this) in mind)\b|[,.] ?(?:ever|always|never)\W*$
  \b(?:our|team|project|repo|the) (?:convention|policy|rule|standard|style) (?:here )?(?:is|:)|^(?:new )?(?:rule|convention|policy|reminder)\b|\bi(?:['’]ve| have)? (?:already )?(?:told you|keep telling)|\b(?:in|for|across|throughout) (?:this|our|the whole) (?:repo\w*|project|code ?base|monorepo|team)\b
  (?:^|[，,：:\s]|那|你|请|还有|另外|记得|但)(?:以[后後]|今[后後]|往后|后续|下次)|从现在(?:起|开始)|从今|一律|记住|说过|(?:我们|咱们|本|这个)的?(?:项目|仓库|团队|工程|代码库)|(?:我们|咱们)(?:这边|这里|这儿|组)|约定|规范是|规矩|惯例|默认都?用|任何时候|一直都`);
const LEAD = String.raw`(?:^|[,;:—–]\s*|\s-+\s|\b(?:and|but|so|please|pls|also|just|you (?:should|must|need to|have to)|we(?: should| must)?|i want you to|i['’]d like you to|remember to|make sure (?:to|you))\s+)`;
const VERB = String.raw`(?!(?:mind|been|seen|had|heard|thought|knew|got|the|a|an|in|on|at|so|again|before|null|true|false|empty|undefined|zero|happy)\b|\w+(?<![su])s\b|\w+[^e]ed\b|\w{3,}ing\b)[a-z]`;
const ALWAYS = anyOf(String.raw`
  ${LEAD}(?:always|never(?: ever)?|don['’]?t ever|do not ever) ${VERB}|${LEAD}(?:stop|quit) \w+ing\b
  \bi(?:['’]d| would) (?:much )?(?:rather|prefer(?: it)?(?: if| that)?) you\b|${LEAD}no more \w|^new \w+ (?:are|use|get)\b.* only\b|[,.] ?ever\b|\b(?:is|are) (?:banned|forbidden|off.limits|not allowed)\b
  \bi like .* (?:better|more) than\b|(?:n['’]?t|do not) (?:use|do) (?:it|that|them) (?:again|any ?more)
  \bi (?:\w+ly |much |always |would |do )?prefer\b|\bi (?:always|never) want\b|\bi (?:don['’]?t|do not) (?:like|ever want)\b|\bi (?:hate|dislike) (?:it when|when|\w+s\b)
  \bwe (?:only |don['’]?t |do not )?(?:use|prefer|write|put|keep|name|allow|follow|indent|squash|rebase|commit)\b|${LEAD}prefer ${VERB}
  ^(?:whenever|every time|each time|any ?time) (?:you|we)\b|\b(?:whenever|every time|each time|any ?time) you\b|\b(?:before|after) (?:every|each|any) (?:commit|push|change|edit|pr|merge|release)
  \b(?:commit messages|branch names|pr titles|imports|comments|tests|migrations|new \w+(?: \w+)?s) (?:here )?(?:should|must|need to|have to|go|belong|always go|live)\b
  永远(?:不|别|都?[用要])|始终(?:使?用|要|保持)|总是(?:使?用|要|先)|每次.{0,24}(?:都要|都得|都先|必须|记得|要先|都用|请)|(?:都|全部|必须|只能|只)(?:要|得)?使?用(?!户)|都(?:走|放[在到]|写[在到成]|要加|得加)|统一(?:使?用|放|走|写|采用)|(?:不要|(?<![分特区识级类个性])别)[再老]|禁止|严禁|不许|不准|千万[别不]|绝对?不[要能]|务必
  我(?:更|比较|不)?(?:喜欢|偏好|习惯|倾向)|我们(?:都|只|不|是)?使?用(?!户)|(?:提交|推送|合并|commit|push).{0,4}前.{0,4}(?:要|必须|记得|都)`);
/** What the software should do is a requirement, not a way of working. */
const ABOUT_THE_PRODUCT = anyOf(String.raw`
  \b(?:users?|customers?|visitors?|button|modal|dialog|page|screen|endpoint|form|field|function|method|it|this|that) (?:should|must|will|can|needs? to|is|are|always|never)\b
  ^(?:make|fix|add|implement|build|create|refactor|change|update|ensure|set)\b(?! sure (?:you|to))(?!.*\b(?:from now on|going forward|in (?:the )?future|whenever you|every time you|and (?:always|never))\b)|\bwe (?:always|never) (?:get|see|hit|end|have|seem|run into)\b|\bwe keep \w+ing
  (?:用户|按钮|页面|弹窗|接口|列表|表单|订单).{0,16}(?:总是|一直|每次|始终|永远|禁止|不许|不准|只能)|报错|失败|崩溃|打不开`);
/** A clause that asks for a piece of work. What stands beside it is background. */
const ASKS_FOR_WORK =
  /(?:^|[,;] (?:so |please )?)(?:upgrade|migrate|remove|replace|convert|rewrite|port|investigate|explain|find|look (?:at|into)|check the)\b(?!.*\b(?:before|after|when(?:ever)?|every|always|never|from now on|going forward)\b)/i;
const DIRECTS = anyOf(String.raw`
  \b(?:from now on|from here on|going forward|in (?:the )?future|next time|as a rule|by default),? (?!(?:i|we|it|this|that|they|there|our|my|you|all)\b)${VERB}|^(?!(?:i|we|it|this|that|they|there|our|my)\b)${VERB}.* (?:from now on|from here on|going forward)\W*$
  ${LEAD}(?:don['’]?t|do not|no|use|run|put|keep|write|name|prefer|avoid|stick|make sure|remember|ask|add|commit|call|prefix|check|leave|reply|answer|respond|open|wrap|import|sort|update|follow|format)\b|\b(?:should|must|only|always|never|go(?:es)? (?:in|under|through)|belongs?|i want|we (?:use|do|don))\b
  用|要|别|必须|记得|请|先|都|不能|只能|写|放|禁止|一律|统一`);
const BARE_RULE =
  /^(?:(?:no|nope|again|please|and|also|hey)\W+)*(?:(?:don['’]?t|do not)(?! (?:see|know|think|understand|get|care|worry|mind|have|remember|need|bother|really|like)\b)|no (?!errors|changes|worries|thanks|results|issues|problems)\w+s\b|avoid|use|remember to|make sure (?:to|you))|不要|(?<![分特区识级类个性])别(?!的|人)|记得/i;
const FORBIDS =
  /\b(?:never|do(?:n['’]?t| not)|didn['’]?t|^no(?![,.!])|stop|quit|avoid|no more|hate|dislike|not)\b|不要|(?<![分特区识级类个性])别(?!的|人)|禁止|严禁|不许|不准|不用|不能|不喜欢/i;

const THING = String.raw`(?:the |an? |plain |raw |bare )?\x60?([\w@.][\w@./+#-]*)`;
const MORE = '[^,;，；]{0,40}?';
const USE = "(?:use|using|run|with|prefer|stick (?:to|with)|switch to|go with|it['’]?s|we['’]re on|uses)";
const ZH = String.raw`\s*\x60?([\w@.][\w@./+#-]*|[\u4e00-\u9fff]{2,8})`;
/** The first group is what to prefer, unless `reversed`. */
const CONTRASTS = [
  [String.raw`(?:don['’]?t|do not|never|stop) (?:use|using|run|running) ${THING}.{0,40}?\b${USE} ${THING}`, true],
  [
    String.raw`(?:instead of|rather than|^(?:no\W+)?not) ${THING}${MORE}[,;—-] ?(?:please |always )?${USE} ${THING}`,
    true,
  ],
  [
    String.raw`\b${USE} ${THING}${MORE}[,;—( -]+(?:and |but )?(?:not|never|instead of|rather than|over|don['’]?t use) (?:use |with )?${THING}`,
    false,
  ],
  [String.raw`^(?:(?:no|nope|again|ugh)\W+)*${THING},? not ${THING}\W*(?:please\W*)?$`, false],
  [`(?:不要|别|不)再?使?用${ZH}.{0,20}?(?<![不别]|不要)(?:改用|使?用|换成)${ZH}`, true],
  [`用${ZH}.{0,20}?(?:不要再?使?用|别再?用|不用|而不是|不是|而非|代替|替代|不要)${ZH}`, false],
].map(([source, reversed]) => ({ pattern: new RegExp(source as string, 'i'), reversed }));

/** Choosing between two of these is about the project. "A map, not a list" is about the line of code at hand. */
const TOOLS = new Set(
  `npm pnpm yarn bun npx bunx deno pip pip3 uv poetry pdm pipenv conda python python3 pytest unittest jest vitest mocha cypress
  playwright eslint biome prettier oxlint ruff black flake8 pylint isort mypy pyright make just task gradle maven mvn ./gradlew ./mvnw
  docker podman docker-compose rg ripgrep grep fd nextest tabs spaces rebase merge tofu terraform rspec minitest 空格 tab
  axios fetch ky requests httpx moment dayjs date-fns luxon lodash zod yup joi redux zustand pinia vuex tailwind pathlib pandas polars
  webpack vite junit slog logrus`.split(/\s+/),
);

/** The statement of each sentence of one prompt, where it makes one. */
export function readStatements(sentences: string[]): (Statement | undefined)[] {
  const hasTask = sentences.some(asksForFeature);
  return sentences.map((sentence) => readStatement(sentence, hasTask));
}

export function readStatement(sentence: string, isBesideTask = false): Statement | undefined {
  const text = withoutTask(sentence.replace(/\s+/g, ' '));
  const said = text.replace(POLITE_REQUEST, '').trim();
  if (text.includes(QUOTED) || (said === text && QUESTION.test(said)) || NOT_MEANT.test(said)) return undefined;
  const kind =
    HAN.test(said) && !/from now on|going forward|^(?:always|never)/i.test(said) ? kindOfChinese(said) : 'rule';
  if (kind === 'task' || (ASKS_FOR_WORK.test(said) && !/from now on|going forward|always|never/i.test(said)))
    return undefined;
  const fromNow = FROM_NOW.test(said);
  if (
    ONE_OFF.test(said.replace(/not just .*|不只是?.*|不仅.*/i, '')) &&
    !/from now on|going forward|以后|今后/i.test(said)
  )
    return undefined;
  const contrast = contrastIn(said);
  const isAlways = ALWAYS.test(said);
  if (
    ABOUT_THE_PRODUCT.test(said) &&
    !/from now on|going forward|^(?:always|never)|以后|今后/i.test(said) &&
    !(contrast && isToolChoice(contrast))
  )
    return undefined;
  const isHere =
    /\b(?:here|there)\b|这里|这儿/i.test(said) && !/\bwe\b|我们/i.test(said) && !fromNow && !/always|never/i.test(said);
  const soundsLasting = !isHere && (isAlways || (fromNow && (contrast !== undefined || DIRECTS.test(said))));
  const lasting =
    (contrast && isToolChoice(contrast)) ||
    (soundsLasting && kind === 'rule' && (fromNow || !isRequirement(said, isBesideTask)));
  if (!soundsLasting && !contrast && !BARE_RULE.test(said)) return undefined;
  return {
    text,
    lasting,
    forbids: !contrast && FORBIDS.test(said.replace(/(?:n['’]?t|not|never) forget|别忘|不要忘|\bwithout\b.*/gi, '')),
    ...contrast,
  };
}

const isToolChoice = ({ prefer, avoid }: { prefer: string; avoid: string }) => TOOLS.has(prefer) || TOOLS.has(avoid);

function contrastIn(text: string): { prefer: string; avoid: string } | undefined {
  for (const { pattern, reversed } of CONTRASTS) {
    const [, first, second] = (pattern.exec(text) ?? []).map((word) => word?.toLowerCase().replace(/\.+$/, ''));
    if (first && second) return reversed ? { prefer: second, avoid: first } : { prefer: first, avoid: second };
  }
  return undefined;
}
