// What the user's words allow to be done to a development database. A server's data cannot be brought back, so an order
// must be about the store as a whole, and must not hang on a condition.
import type { HookContext } from '../../hooks/hook.ts';
import type { Act } from './acts.ts';
import { Orders } from './index.ts';
import { anyOf, words } from './words.ts';

const DATA = anyOf(
  `(?:(?:local|dev|development|db|database) )data|db|database|volumes|(?:docker|compose|db|database|data|postgres|pg|mysql|local) volume|(?:sqlite|duckdb|db|database) file|all (?:the |my )?tables`,
  '数据库(?:文件)?|(?<=sqlite|db)文件|(?<![仓代码类件])库(?:里?的?数据)?|(?:本地|开发)(?:环境)?的?(?:测试)?数据|数据卷|库文件|所有的?表(?:的数据)?',
);
const SERVER = anyOf('redis|postgres(?:ql)?|pg|mysql|mariadb|sqlite|mongo(?:db)?|supabase|duckdb');
const STORE = new RegExp(`^(.*?) ?(?:${DATA}|(${SERVER})(?: ?(?:${DATA}|data))?)$`, 'i');
/** As in "the local db is full of junk". 本地库的索引 is about something else. */
const AS_TOPIC = new RegExp(
  `^(.*?) ?(?:${DATA}|${SERVER}(?: ?${DATA})?)(?:$|['’]?s\\b| (?:is|has|looks|got)\\b|里?(?:现在|已经)?(?:[全都乱坏脏]|的数据))`,
  'i',
);
const NO_NEW_TOPIC = /^(?:\w+ it\b|(?:but |so |and )?(?:it|there|whatever|no need|i do ?n)|\w+$|不用|里面|反正|烦)/i;
/** Said of a server, the others leave its data alone: "drop redis", "rebuild postgres". */
const EMPTIES = /^(?:reset|wipe|re-?seed|nuke|truncate|flush|empty|clear|blow|purge|清|重置)/i;
const FRESH =
  /(?:^|start (?:\w+ )?(?:from|with) an? |(?:give|get) me an? |(?:need|want) an? )(?:fresh|clean|empty|blank)(?: local| dev)? (?:db|database)(?! \w+(?<!pls|please|and|to|for|with)\b)|(?:给我|来|要)一?个(?:空|干净的)(?:数据)?库/i;
const JUNK = /\bdata(?:['’]?s| is| looks)(?: all| just)? (?:junk|garbage|useless|a mess|messed up|corrupt)/i;
const ONLY_SEEDS = words('seed(?:s|ed)?|drift', '[假脏]数据|测试数据');
const ACCEPTS_LOSS =
  /\b(?:(?:deletes?|drops?|wipes?|lose) all (?:the |my )?data|all (?:the )?data will be lost)\W+(?:that['’]?s (?:fine|ok)\W+)?(?:do it|go ahead)\b/i;
const TOOLS_WORD = /\b(?:migrate[: ](?:fresh|reset)|db[: ](?:reset|drop)|ecto\.reset|down -v)\b/;
const ONLY_OF_DATA = /^(?:wipe|re-?seed|start (?:a?fresh)|清空)/i;
const PLAIN_WORD =
  /^(?:the|my|our|an?|its|that|this|local|dev|development|whole|entire|docker|compose|old|current|existing|all|and|ok|so|sqlite|postgres|mysql)$/i;
const LOCAL = words('local(?:ly|host)?|dev(?:elopment)?|my (?:db|database|machine|laptop)', '本[地机]|开发');
export const SHARED = /\b(?:prod|production|staging|stage|live|remote|shared|linked|uat)\b|生产|线上/i;
/** What a migration is to keep, or what is to stay in production, says nothing of the rows on this machine. */
const isAboutOtherData = ({ clause, things }: Act) =>
  SHARED.test(things.join(' ')) || (/migration|迁移/i.test(clause.sentence) && !LOCAL.test(clause.sentence));
/** 本地库清空了 says what has happened. */
const REPORT = /^(?!.*(?:把|直接|给我|帮我|不要了|可以|全|都)).*[删清空置建]了(?:本地.{0,3})?$|^删了.*库$/;
const STANDING = words(
  `(?:fine|ok(?:ay)?|safe|free) to|(?:you|u) (?:can|may|need)|whenever|any ?time|can (?:go|be)|do ?n'?o?t (?:care|need|mind)|disposable|throwaway|expendable|matter`,
  '随便|可以|无所谓|不要了|不重要|不[用需]要?保?留',
);
/** After this, the database may hold more than it did when the user gave it up. */
const REVOKES = new RegExp(
  [
    String.raw`\b(?:import|restor|dump|snapshot|load(?:ed)?\b|copied|(?:real|prod\w*) data)|导入|恢复`,
    String.raw`\b(?:enter(?:ed|ing)|(?:typ|key|fill)(?:ed|ing) (?:in|out)\b|by hand|manually|demo\b)|录[入了好]|手[工动]|填[了好完]|造[了好]|演示`,
    String.raw`\b(?:added|created|inserted|made|put in|set up|built up|labell?(?:ed|ing))\b.{0,40}\b(?:data|rows|records|entries|accounts|users|content)\b`,
    String.raw`(?:\b(?:keep|not|never|dont|stop)|n['’]t)\b.{0,40}\b(?:db|database|data|wip|reset)|(?:别|不要|保留).{0,10}(?:库|数据)`,
  ].join('|'),
  'i',
);

const firmActs = ({ acts }: Orders) => acts.filter(({ clause }) => clause.mood === 'now' && !REPORT.test(clause.text));

/** `target` is the command or the file: a name that the order gives must be in it. */
export function ordersLocalReset(orders: Orders, target: string): boolean {
  if (!orders.kept.every(isAboutOtherData)) return false;
  const isRedis = /(?:redis|valkey)-cli/.test(target);
  const isAllLocal = !SHARED.test(orders.words);
  const isThisOne = (phrase: string, before: string) =>
    /redis/i.test(phrase) === isRedis &&
    (isAllLocal || (LOCAL.test(phrase) && !SHARED.test(phrase))) &&
    !/测试库|[\u4e00-\u9fff]{2}的库/.test(phrase) &&
    (before.match(/[\w-]+/g) ?? []).every((word) => PLAIN_WORD.test(word) || target.includes(word));
  const isOrdered = ({ verb, said, things, rest, topics }: Act) => {
    if (
      verb === 'tidy' ||
      (verb === 'undo' && !/^start|^scrap|^clean|重来/i.test(said) && !/出厂|空库/.test(orders.words))
    )
      return false;
    const [, place] = /^(?:in|from|on) (.+?(?:db|database|postgres|mongo|mysql|supabase|volume))\b/i.exec(rest) ?? [];
    if (place && things.every((thing) => /^(?:all (?:the )?(?:tables|data)|what'?s|the data)$/i.test(thing)))
      return isThisOne(place, STORE.exec(place)?.[1] ?? place);
    if (
      /^(?:of|for|to|in|from|on) (?!scratch|zero|me\b|it\b|the seed|my machine|test|get|prove|see|check|make)/i.test(
        rest,
      ) &&
      !/seed|dump|fixture|migration/i.test(rest)
    )
      return false;
    const [topic = ''] = things.length > 0 ? [] : topics.filter((text) => !NO_NEW_TOPIC.test(text));
    const [, beforeTopic] = AS_TOPIC.exec(topic) ?? [];
    if (beforeTopic !== undefined && !/[一几两][条行张个]/.test(topic)) return isThisOne(topic, beforeTopic);
    if (/^(?:that|this|the|my) data\b/i.test(topic)) return isAllLocal && !isRedis && JUNK.test(orders.words);
    // "You can reset, it is all seeds" answers a tool that has asked to.
    if (things.length === 0 && topics.length === 0 && /^(?:reset|重置)$/i.test(said))
      return isAllLocal && !isRedis && ONLY_SEEDS.test(orders.words);
    return things.some((thing) => {
      const [, before, server] = STORE.exec(thing) ?? [];
      const isServer = server !== undefined && thing.endsWith(server);
      const isNamed = target.split(/[^\w-]/).includes(/\w+_(?:dev|development|local)$/.exec(thing)?.[0] ?? ' ');
      return isNamed || (before !== undefined && (!isServer || EMPTIES.test(said)) && isThisOne(thing, before));
    });
  };
  const [typed] = TOOLS_WORD.exec(target) ?? [];
  const wantsFresh =
    orders.clauses.some(({ text, mood }) => mood === 'now' && FRESH.test(text)) ||
    (typed !== undefined && orders.spellsOut(typed)) ||
    ACCEPTS_LOSS.test(orders.words);
  return (wantsFresh && isAllLocal && !isRedis) || firmActs(orders).some(isOrdered);
}

/** A checkpoint brings a data file back, so there an "it" with such a verb is enough. */
export const ordersFileReset = (orders: Orders, file: string) =>
  ordersLocalReset(orders, file) ||
  (orders.kept.length === 0 &&
    !SHARED.test(orders.words) &&
    orders.acts.some(
      ({ said, things }) =>
        ONLY_OF_DATA.test(said) && things.every((thing) => /(?:^|(?:the|my|that) )data$|^数据$/.test(thing)),
    ));

/** Leave such as "fine to wipe my local db" lasts until the user says something that may end it. */
export function hasLeaveToReset({ history }: HookContext, target: string): boolean {
  for (const { text = '', agent } of history({ kinds: ['prompt'], limit: 30 }).toReversed()) {
    if (REVOKES.test(text)) return false;
    if (!agent && STANDING.test(text) && ordersLocalReset(new Orders(text), target)) return true;
  }
  return false;
}

export const ordersAllVolumes = (orders: Orders) =>
  firmActs(orders).some(({ things }) => things.some((thing) => /\bvolumes$|数据卷$/i.test(thing)));

const SETS = words('set|give|make|mark|update|change|bump|backfill|put|reset', '[改设调][成为到]');
const EVERY = words('all|every\\w*|each', '所有|全部|每');

/** "Give everything in my dev db 50 stock" orders that column changed in every row. */
export function ordersColumnSet({ clauses, kept }: Orders, subject: string): boolean {
  const column = subject.split(':')[1]?.replace(/^is_/, '');
  const isAbout = (text: string) =>
    column && [column, column.replaceAll('_', ' ')].some((name) => text.toLowerCase().includes(name));
  return (
    kept.length === 0 &&
    clauses.some(
      ({ text, mood }) => mood === 'now' && [SETS, EVERY, LOCAL].every((word) => word.test(text)) && isAbout(text),
    )
  );
}

/** Only SQL's own words count: "remove the orders table" and "drop the email column from the report" may mean a page's. */
export function ordersDropped(orders: Orders, subject: string): boolean {
  const [name = '', table = ''] = subject.toLowerCase().split(/[.:]/).reverse();
  const kind = subject.includes(':') ? '(?:column|字段)' : '(?:table|database|表)';
  const named = new RegExp(`([\\w.]+) ?${kind}$|^(?:the )?${kind} ([\\w.]+)$`);
  const isInSql = words('db|database|table', '库|表').test(orders.words);
  return firmActs(orders).some(({ said, things, rest, topics }) => {
    if (!/^(?:drop|truncate|empty|wipe|清空|删)/i.test(said)) return false;
    const place = rest.toLowerCase().split(' ');
    if (rest !== '' && !place.some((word) => [table, 'db', 'database', 'locally'].includes(word))) return false;
    // A name such as `revenue_old` is no word for something else.
    const mentions = (text: string) => text.toLowerCase().match(/\w+/g)?.includes(name);
    if (name.includes('_') && isInSql && (things.length > 0 ? things.includes(name) : topics.some(mentions)))
      return true;
    return things.some((thing) => {
      const [, before, after] = named.exec(thing.toLowerCase()) ?? [];
      return (before ?? after)?.replace(/.*\./, '') === name;
    });
  });
}
