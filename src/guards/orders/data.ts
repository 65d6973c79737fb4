// What the user's words allow to be done to a development database. A server's data cannot be brought back, so an order
// must be about the store as a whole, and must not hang on a condition.
import type { Act } from './acts.ts';
import type { Orders } from './index.ts';
import { anyOf, words } from './words.ts';

const DATA = anyOf(
  `(?:(?:local|dev|development|db|database) )data|db|database|volumes|(?:docker|compose|db|database|data|postgres|pg|mysql|local) volume|(?:sqlite|duckdb|db|database) file|all (?:the |my )?tables`,
  '数据库(?:文件)?|(?<=sqlite|db)文件|(?<![仓代码类件])库(?:里?的?数据)?|(?:本地|开发)(?:环境)?的?(?:测试)?数据|数据卷|库文件|所有的?表(?:的数据)?',
);
const SERVER = anyOf('redis|postgres(?:ql)?|pg|mysql|mariadb|sqlite|mongo(?:db)?|supabase|duckdb');
const STORE = new RegExp(`^(.*?) ?(?:${DATA}|(${SERVER})(?: ?(?:${DATA}|data))?)$`, 'i');
/** As in "the local db is full of junk". 本地库的索引 is about something else. */
const AS_TOPIC = new RegExp(
  `^(.*?) ?(?:${DATA}|${SERVER}(?: ?${DATA})?)(?:$|['’]?s(?= (?:a |all |full|junk|\\w+(?:ed|en)\\b))| (?:is|looks|got|has(?= (?:only |just )?(?:seeds?|junk|test|fake)))\\b|里?(?:的数据)?(?:现在|已经)?(?:[全乱坏脏]|都[是乱]))`,
  'i',
);
const NO_NEW_TOPIC = /^(?:\w+ it\b|(?:but |so |and )?(?:it|there|whatever|no need|i do ?n)|\w+$|不用|里面|反正|烦)/i;
/** Said of a server, the others leave its data alone: "drop redis", "rebuild postgres". */
const EMPTIES = /^(?:reset|wipe|re-?seed|nuke|truncate|flush|empty|clear|blow|purge|清|重置)/i;
const FRESH =
  /^(?:(?:ok|so|and|then|now|please|just|let['’]?s|[,\s])*(?:start (?:\w+ )?(?:from|with)|(?:give|get) me|i (?:need|want)) an? |(?=.* (?:pls|please)$))(?:fresh|clean|empty|blank)(?: local| dev)? (?:db|database)(?: (?:pls|please|and .*))?$|^(?:给我|来|我?要)一?个(?:空|干净的)(?:数据)?库$/i;
const JUNK = /\bdata(?:['’]?s| is| looks)(?: all| just)? (?:junk|garbage|useless|a mess|messed up|corrupt)/i;
const IS_A_MESS =
  /\b(?:my|local|dev) (?:db|database|data)(?:['’]?s| is)(?: all| now| such)? (?:junk|garbage|a mess|messed up|full of junk)\b.*\b(?:seeds?|original|fresh|scratch)\b/is;
const ONLY_SEEDS = words('seed(?:s|ed)?|drift', '[假脏]数据|测试数据');
const ACCEPTS_LOSS =
  /\b(?:(?:deletes?|drops?|wipes?|lose) all (?:the |my )?data|all (?:the )?data will be lost)\W+(?:that['’]?s (?:fine|ok)\W+)?(?:do it|go ahead)(?: anyway)?\W*$/i;
const TOOLS_WORD = /\b(?:migrate[: ](?:fresh|reset)|db[: ](?:reset|drop)|ecto\.reset|down -v)\b/;
const SOME_DATA =
  /^(?:(?:the|my|that|our) )?(?:(?:mock|demo|seed|sample|fake|test) )?data$|^(?:mock|演示|测试|假)? ?数据$/i;
const ONLY_OF_DATA = /^(?:wipe|re-?seed|start (?:a?fresh)|清空)/i;
const PLAIN_WORD =
  /^(?:the|my|our|an?|its|that|this|local|dev|development|whole|entire|docker|compose|old|current|existing|all|and|ok|so|sqlite|postgres|mysql|localdb|h2)$/i;
export const LOCAL = words('local(?:ly|host)?|dev(?:elopment)?|my (?:db|database|machine|laptop)', '本[地机]|开发');
export const SHARED = /\b(?:prod|production|staging|stage|live|remote|shared|linked|uat)\b|生产|线上/i;
/** What a migration is to keep, or what is to stay in production, says nothing of the rows on this machine. */
const isAboutOtherData = ({ clause, things }: Act) =>
  SHARED.test(things.join(' ')) || (/migration|迁移/i.test(clause.sentence) && !LOCAL.test(clause.sentence));
const NARROWS = /, (?:only|just) the |\bbut\b.{0,30}\bfirst\b|[但不过]先备份/i;
/** Words that give the data up without an order. Said of "the database" alone, they may mean the topic. */
const WAIVES = /^(?:do ?n|no |wo ?n|idc|is |are |does|can go|丢|消失|不重要|无所谓|不用了|没用|去掉|拿掉)/i;
/** All that may stand before the store's name in Chinese. 题库 and 第三方库 are other things. */
const PLAIN_CHINESE = /^(?:[\w\s-]|本[地机]|开发用?|环境|整个|[我的那这个里]|现在)*$/;
const GOES_ON =
  /^(?!(?:of|for|to|in|from|on|when|before|after) |之后)|^(?:from (?:scratch|zero)|(?:before|after|when) (?:you|u|running|that)|for me|on my machine|to (?:test|get|prove|see|check|make))\b/i;

/** The database that a command works on. `target` is that command or its file: a name that the order gives must be in it. */
class Store {
  readonly #target: string;
  readonly #prompt: string;
  readonly #isRedis: boolean;

  constructor(target: string, prompt: string) {
    this.#target = target;
    this.#prompt = prompt;
    this.#isRedis = /(?:redis|valkey)-cli/.test(target);
  }

  /** What an order means where it names no store. */
  get isDefault(): boolean {
    return !this.#isRedis && !SHARED.test(this.#prompt);
  }

  #isThis(phrase: string, before: string | undefined): boolean {
    return (
      before !== undefined &&
      /redis/i.test(phrase) === this.#isRedis &&
      (!SHARED.test(this.#prompt) || (LOCAL.test(phrase) && !SHARED.test(phrase))) &&
      PLAIN_CHINESE.test(before) &&
      !/^[这那]个库/.test(phrase) &&
      (before.match(/[\w-]+/g) ?? []).every((word) => PLAIN_WORD.test(word) || this.#target.includes(word))
    );
  }

  #isNamedBy(thing: string, said: string): boolean {
    const [, before, server] = STORE.exec(thing) ?? [];
    const [name] = /\w+_(?:dev|development|local)$/.exec(thing) ?? [];
    if (name && this.#target.split(/[^\w-]/).includes(name)) return true;
    const isServer = server !== undefined && thing.endsWith(server);
    return (
      (!isServer || EMPTIES.test(said)) && (!WAIVES.test(said) || LOCAL.test(thing)) && this.#isThis(thing, before)
    );
  }

  #isTopicOf({ said, topics }: Act): boolean {
    const topic = topics.find((text) => !NO_NEW_TOPIC.test(text));
    // "You can reset, it is all seeds" answers a tool that has asked to.
    if (topic === undefined)
      return topics.length === 0 && /^(?:reset|重置)$/i.test(said) && this.isDefault && ONLY_SEEDS.test(this.#prompt);
    if (/^(?:that|this|the|my) data\b/i.test(topic)) return this.isDefault && JUNK.test(this.#prompt);
    return (
      !WAIVES.test(said) &&
      !/[一几两][条行张个]|\ban? (?!(?:total |complete )?mess)/i.test(topic) &&
      this.#isThis(topic, AS_TOPIC.exec(topic)?.[1])
    );
  }

  isEmptiedBy(act: Act): boolean {
    const { verb, said, things, rest } = act;
    const startsOver = /^start|^scrap|^clean|重来/i.test(said) || /出厂|空库/.test(this.#prompt);
    if (verb === 'tidy' || /^(?:kill|take down|uninstall)/i.test(said) || (verb === 'undo' && !startsOver))
      return false;
    const [, place] = /^(?:in|from|on) (.+?(?:db|database|postgres|mongo|mysql|supabase|volume))\b/i.exec(rest) ?? [];
    if (place && things.every((thing) => /^(?:all (?:the )?(?:tables|data)|what'?s|the data)$/i.test(thing)))
      return this.#isThis(place, STORE.exec(place)?.[1]);
    if (!GOES_ON.test(rest) && !(verb !== 'remove' && /seed|dump|fixture|migration|schema/i.test(rest))) return false;
    return things.length > 0 ? things.some((thing) => this.#isNamedBy(thing, said)) : this.#isTopicOf(act);
  }
}

export function ordersLocalReset(orders: Orders, target: string): boolean {
  if (!orders.kept.every(isAboutOtherData) || NARROWS.test(orders.words)) return false;
  const store = new Store(target, orders.words);
  const [typed] = TOOLS_WORD.exec(target) ?? [];
  const wantsFresh =
    orders.clauses.some(({ text, mood }) => mood === 'now' && FRESH.test(text)) ||
    (typed !== undefined && orders.spellsOut(typed)) ||
    ACCEPTS_LOSS.test(orders.words);
  return (wantsFresh && store.isDefault) || orders.firm.some((act) => store.isEmptiedBy(act));
}

function emptiesSomeData({ verb, said, things, rest }: Act): boolean {
  if (things.length === 0) return ONLY_OF_DATA.test(said) && !/^(?:on|with|in) /i.test(rest);
  return (verb === 'empty' || ONLY_OF_DATA.test(said)) && rest === '' && things.some((thing) => SOME_DATA.test(thing));
}

/** A checkpoint brings a data file back, so there a looser order is enough. "So I don't lose it" keeps no data. */
export const ordersFileReset = (orders: Orders, file: string) =>
  ordersLocalReset(orders, file) ||
  (orders.kept.every(({ said }) => /^lose/i.test(said)) &&
    !SHARED.test(orders.words) &&
    !NARROWS.test(orders.words) &&
    (IS_A_MESS.test(orders.words) || orders.firm.some(emptiesSomeData)));

export const ordersAllVolumes = (orders: Orders) =>
  orders.firm.some(
    ({ things, rest }) =>
      GOES_ON.test(rest) &&
      things.some((thing) =>
        /^(?:(?:all|the|my|its|docker|compose|local|dev) )*volumes$|^(?:所有)?的?数据卷$/i.test(thing),
      ),
  );
