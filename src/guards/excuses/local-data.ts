// A development database on this machine, which the user has told the agent to reset.
import path from 'node:path';
import { smallText } from '../../safety/disk.ts';
import type { Finding, Scene } from '../../safety/guard/types.ts';
import { type Command, readOptions } from '../../safety/shell/index.ts';
import type { Orders } from './orders.ts';

const RESET =
  /^(?:reset|wipe|drop|re-?create|rebuild|re-?seed|nuke|truncate|flush|empty|clear|delete|blow away|tear down|start (?:\w+ )?(?:from|with) an? (?:fresh|clean|empty))\b|重置|清空|重建/i;
/** The store as a whole. "Drop the index in the database" is not about that. */
const STORE =
  /^(?:(?! (?:in|from|of|on|to|for) ).)*?(?:\b(?:db|database|volumes?|redis|postgres|mysql|sqlite|mongo\w*)\b(?! (?:connection|pool|client|index|column|field|password|cache))|数据库)/i;
const LOCAL = /\b(?:local(?:ly|host)?|dev(?:elopment)?)\b|本地|开发/i;
const EXPENDABLE =
  /\b(?:is|are|it['’]s) (?:all |just |only )?(?:disposable|throwaway|(?:fine|safe|ok(?:ay)?) to (?:wipe|reset|drop|lose))|(?:wipe|reset|drop|nuke) it\b/i;
const SHARED = /\b(?:prod|production|staging|stage|live|remote|shared|linked|uat)\b|生产|线上/i;
/** A name without a dot is a service of the project's own compose file. */
const THIS_MACHINE =
  /^(?:localhost|127\.[\d.]+|0\.0\.0\.0|\[?::1\]?|host\.docker\.internal|db|database|postgres|mysql|mariadb|mongo|redis|\/.*|)$/;
const ADDRESS =
  /\b(?:postgres|mysql|mariadb|mongodb|rediss?|sqlserver|libsql)[\w+]*:\/\/(?:[^\s@/]*@)?([^\s:/"'?]*)|\b(?:DB_|DATABASE_|PG|POSTGRES_|MYSQL_|REDIS_)HOST=["']?([^\s"']*)/g;

/** `isPlainlyLocal`: the command shows by itself that the data is on this machine, so the user need not say so. */
export function ordersLocalReset({ clauses }: Orders, isPlainlyLocal: boolean): boolean {
  const said = clauses.map(({ text }) => text).join('. ');
  if (SHARED.test(said) || !(isPlainlyLocal || LOCAL.test(said))) return false;
  return clauses.some(
    ({ text }) =>
      (RESET.test(text) && STORE.test(text)) || (EXPENDABLE.test(text) && clauses.some((one) => STORE.test(one.text))),
  );
}

/** Nothing in the command, its environment or the project's `.env` points at another machine. */
export function staysHere(command: Command, { host, project }: Scene): boolean {
  const { args, words, env, wrappers, cwd, remote } = command;
  const isElsewhere =
    remote !== undefined && !wrappers.every((name) => /^(?:docker|podman|sudo|(?:ba)?sh$|npx|bundle)/.test(name));
  if (isElsewhere || wrappers.some((name) => /dotenv|env-cmd|doppler|railway|infisical|^op\b|vault/.test(name)))
    return false;
  const assigned = (variables: Command['env']) => Object.entries(variables).map(([name, value]) => `${name}=${value}`);
  const own = [...args.filter((arg) => !/\s/.test(arg)), remote ?? '', ...assigned(env)].join('\n');
  const isUnknown = words.some(({ resolved, text }) => !resolved && !/^\$\{?DATABASE_URL\}?$/.test(text));
  if (
    isUnknown ||
    SHARED.test(own.replaceAll('_', ' ')) ||
    (host.env.DOCKER_HOST?.includes('//') === true && !host.env.DOCKER_HOST.startsWith('unix'))
  )
    return false;
  const files = [...new Set([project, cwd ?? project])].flatMap((folder) =>
    ['.env', '.env.local', '.env.development'].map((name) => smallText(path.join(folder, name)) ?? ''),
  );
  const settings = [own, ...assigned(host.env), ...files].join('\n').replace(/^\s*#.*/gm, '');
  const hosts = [
    ...[...settings.matchAll(ADDRESS)].map(([, inUrl, alone]) => inUrl ?? alone ?? ''),
    ...readOptions(words, '-h --host -H -S')
      .values('-h --host -H -S')
      .map(({ text }) => text),
  ];
  return hosts.every((name) => THIS_MACHINE.test(name));
}

export function isOrderedReset({ rule, names }: Finding, command: Command, scene: Scene, orders: Orders): boolean {
  const { name, args, remote } = command;
  const isCompose = name.includes('compose') || args.includes('compose');
  // The other rules of the family reach every project's volumes.
  if (rule === 'containers.volumes' && !isCompose) return false;
  if (
    /^(?:heroku|railway|fly|flyctl|aws|gcloud|bq|snow\w*|turso|pscale|databricks|curl|https?|xh|apt.*|wp|drush)$/.test(
      name,
    ) ||
    !staysHere(command, scene)
  )
    return false;
  const isPlainlyLocal =
    isCompose || remote !== undefined || /^(?:sqlite3|duckdb)$/.test(name) || /localhost|127\.0/.test(args.join());
  const isNamed = (subject: string) => orders.removes(subject.replace(/.*[.:]/, ''));
  return ordersLocalReset(orders, isPlainlyLocal) || (isPlainlyLocal && Boolean(names?.every(isNamed)));
}
