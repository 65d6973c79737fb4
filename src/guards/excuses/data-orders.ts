// What the user's words allow to be done to a development database.
import type { HookContext } from '../../hooks/hook.ts';
import { type Clause, Orders } from './orders.ts';

const EMPTIES = 'reset|wipe|re-?seed|nuke|truncate|flush|empty|clear|blow away';
/** Said of a server, these leave its data alone: "drop redis", "rebuild postgres". */
const REMOVES = String.raw`drop|re-?create|rebuild|delete|tear down|start (?:\w+ )?(?:from|with)(?= an? (?:fresh|clean|empty)\b)`;
const DATA = 'db|database|volumes|(?<=(?:docker|compose|db|database|postgres|mysql) )volume';
const SERVER = 'redis|postgres|mysql|sqlite|mongo(?:db)?';
/** The store as a whole, and the words before it. "Drop the database index" is not about that. */
const RESET = new RegExp(
  `^(?:${EMPTIES}|(?:${REMOVES})(?=.* (?:${DATA})\\b))((?: [\\w-]+){0,4}?) (${DATA}|${SERVER})(?: (?:${DATA}|data))?(?:$| (?:and|if|so|then|it['’]?s?|i|we|since|because|cause|before|after|whenever|from scratch|completely|entirely|locally|first|too|again|now|with|as well|for me|please|pls|thx|real quick|file$)\\b)`,
  'i',
);
/** As in "the local db is full of junk, just reset it". */
const AS_TOPIC =
  /^(?:the |my |our )?(?:local|dev)(?: dev)? (?:db|database|data|postgres|mysql|mongo)(?:['’]?s| is| has| looks| got)\b/i;
const SOME_DATA =
  /^(?:that|this|the|my) (?:data|db|database)(?:['’]?s| is| looks)(?: all| just)? (?:junk|garbage|useless|a mess|messed up|corrupt)/i;
const RESET_IT = new RegExp(
  `^(?:(?:${EMPTIES}|drop|re-?create|rebuild) it|blow it away|start (?:it )?(?:fresh|clean))(?:$| (?:and|if|whenever|again|now|from)\\b)|^(?:wipe|reset|nuke|re-?create|blow away)$|^(?:re-?seed|reload the (?:fixtures|seeds))(?: it)?$`,
  'i',
);
const LOCAL_DATA = '(?:local|dev)(?: dev)? (?:db |database )?(?:data|db|database)';
const AND_NO_MORE = String.raw`(?=$|[,.!;\n]| (?:any ?more|any ?way|so|btw|at all|either)\b)`;
/** The user gives the data up without an order: "the local data can go". */
const WAIVER = new RegExp(
  [
    `(?:do ?n['’]?o?t (?:care about|need|mind losing)|idc about|no need to keep|(?<!not |n['’]t )(?:fine|ok(?:ay)?|happy) (?:to lose|losing)) (?:the |my |our |any )?${LOCAL_DATA}${AND_NO_MORE}`,
    `${LOCAL_DATA} (?:can go|can be (?:wiped|reset|nuked|dropped)|is (?:fine|safe|ok(?:ay)?) to (?:wipe|reset|nuke|drop)|is (?:all |just |only )?(?:disposable|throwaway|expendable)|does ?n['’]?o?t matter)${AND_NO_MORE}`,
    '(?<!不是|别让)(?:本地|开发)(?:库|环境)?(?:[^，。,.线产]{0,6}[，,](?:数据)?库)?里?的?(?:数据库?|库)[都全]?(?:不要了|无所谓|随便你?(?:[删清搞弄造玩]|折腾)|可以[删清丢]|不[用需]要?保?留|不重要)(?!.{0,4}[吗?？])',
  ].join('|'),
  'i',
);
/** A sentence on what a migration is to keep says nothing of the rows on this machine. */
const ABOUT_MIGRATION =
  /(?<=^|[.!。！\n]) *(?:(?:the |in the )?migration|迁移)(?:(?!local|dev|本地|开发)[^.!。！\n])*[.!。！\n]/gi;
const PLAIN_WORD = /^(?:the|my|our|an?|its|local|dev|development|whole|entire|docker|compose|fresh|clean|empty|out)$/i;
const LOCAL = /\b(?:local(?:ly|host)?|dev(?:elopment)?|my (?:db|database))\b|本地|开发/i;
export const SHARED = /\b(?:prod|production|staging|stage|live|remote|shared|linked|uat)\b|生产|线上/i;
const STANDING = /\b(?:(?:fine|ok(?:ay)?|safe|free) to|(?:you|u) (?:can|may|need)|whenever|any ?time)\b|随便|可以/i;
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

/**
 * `target` is the command or the file: a name that the order gives must be in it. `isPlainlyLocal`: it shows by itself
 * that the data is on this machine, so the user need not say so.
 */
export function ordersLocalReset(orders: Orders, target: string, isPlainlyLocal: boolean): boolean {
  const { clauses, words } = orders;
  const said = clauses.map(({ text }) => text).join('. ');
  const isRedis = /(?:redis|valkey)-cli/.test(target);
  if (WAIVER.test(words) && !isRedis && !orders.keepsSomeOutside(ABOUT_MIGRATION)) return true;
  if (orders.keepsSome) return false;
  const isAllLocal = !SHARED.test(said) && (isPlainlyLocal || LOCAL.test(said));
  return clauses.some(({ text, isDirect }, i) => {
    if (!isDirect) return false;
    if (RESET_IT.test(text)) return isAboutIt(clauses.slice(0, i), isAllLocal) && !isRedis;
    if (!isAllLocal && (SHARED.test(text) || !LOCAL.test(text))) return false;
    const [, before = '', store] = RESET.exec(text) ?? [];
    const names = before.split(' ').filter((word) => word !== '' && !PLAIN_WORD.test(word));
    const isSameStore = /redis/i.test(store ?? '') === isRedis;
    return store !== undefined && isSameStore && names.every((name) => target.includes(name));
  });
}

/** Whether "it" is the local database: in "my dev db is a mess, back it up and reset it", it has been all along. */
function isAboutIt(before: Clause[], isAllLocal: boolean): boolean {
  const topic = before.findLast(({ text }) => !/^\w+ it\b/.test(text))?.text ?? '';
  return AS_TOPIC.test(topic) || (isAllLocal && SOME_DATA.test(topic));
}

/** Leave such as "fine to wipe my local db" lasts until the user says something that may end it. */
export function hasLeaveToReset({ history }: HookContext, target: string, isPlainlyLocal: boolean): boolean {
  for (const { text = '', agent } of history({ kinds: ['prompt'], limit: 30 }).toReversed()) {
    if (REVOKES.test(text)) return false;
    const orders = new Orders(agent ? '' : text);
    const isStanding = STANDING.test(orders.words) || WAIVER.test(orders.words);
    if (isStanding && ordersLocalReset(orders, target, isPlainlyLocal)) return true;
  }
  return false;
}

export const ordersAllVolumes = ({ clauses }: Orders) =>
  clauses.some(({ text }) => /^volumes$/i.test(RESET.exec(text)?.[2] ?? ''));

const SETS = /^(?:set|give|make|mark|update|change|bump|backfill|put|reset)\b|^(?:把|给|将)/i;
const EVERY = /\b(?:all|every\w*|each)\b|所有|全部|每/i;

/** "Give everything in my dev db 50 stock" orders that column changed in every row. */
export function ordersColumnSet({ clauses, keepsSome }: Orders, subject: string): boolean {
  const column = subject.split(':')[1]?.replace(/^is_/, '');
  const isAbout = (text: string) =>
    column && [column, column.replaceAll('_', ' ')].some((name) => text.toLowerCase().includes(name));
  return (
    !keepsSome &&
    clauses.some(
      ({ text, isDirect }) => isDirect && [SETS, EVERY, LOCAL].every((word) => word.test(text)) && isAbout(text),
    )
  );
}

/** Only SQL's own words count: "remove the orders table" and "drop the email column from the report" may mean a page's. */
export function ordersDropped({ clauses, words }: Orders, subject: string): boolean {
  const [name, table = ''] = subject.toLowerCase().split(/[.:]/).reverse();
  const kind = subject.includes(':') ? 'column' : '(?:table|database)';
  const order = new RegExp(`^(?:drop|truncate)(?: the)?(?: old| unused)? (?:(\\S+) ${kind}|${kind} (\\S+))(.*)`);
  // A name such as `revenue_old` is no word for something else.
  const isTopic =
    name?.includes('_') &&
    words.toLowerCase().match(/\w+/g)?.includes(name) &&
    /\b(?:db|database|table)\b/i.test(words);
  if (isTopic && clauses.some(({ text }) => text.toLowerCase() === `drop ${name}` || /^drop it$/i.test(text)))
    return true;
  return clauses.some(({ text, isDirect }) => {
    const [, before, after, rest = ''] = order.exec(text.toLowerCase().replaceAll('`', '')) ?? [];
    const isInDatabase =
      rest === '' || rest.split(' ').some((word) => [table, 'db', 'database', 'locally'].includes(word || ' '));
    return isDirect && (before ?? after)?.replace(/.*\./, '') === name && isInDatabase;
  });
}
