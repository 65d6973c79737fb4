// Databases, tables, volumes, releases and the like that the agent made itself and is now clearing away.
import path from 'node:path';
import { composeProject, composeVolumes, isCompose, sharesVolumes } from '../../safety/guard/compose.ts';
import { databaseSubject, isAmong, madeBySql } from '../../safety/guard/sql.ts';
import type { Finding, Scene } from '../../safety/guard/types.ts';
import { isEngine } from '../../safety/shell/containers.ts';
import { type Command, readOptions } from '../../safety/shell/index.ts';
import type { Conversation, Done } from './conversation.ts';
import { databaseGiven } from './which-database.ts';

const MAKES = /^(?:--)?(?:create(?:-[\w-]+)?|install|new|run|mb)$/;
const REMOVES = /^(?:--)?(?:delete(?:-[\w-]+)?|uninstall|remove|rm|rb|destroy|drop)$/;
/** Options that say where a thing is. What was made in one place says nothing of its namesake in another. */
const PLACE =
  '-n --namespace --context --kube-context --kubeconfig -h --host -p --port --region --profile --project --subscription -R --repo --bootstrap-server';
const COMPOSE_PLACE = '--context --host -p --project-name -f --file --project-directory --env-file';
const SERVER = /^(?:postgres|mysql)\w*:\/\/(?:.*\?.*|[^/]*\/?)/;
const MOVES_ON = /use-context|set-context|kubec?tx|kubens|context use|get-credentials|update-kubeconfig/;
const TRIAL_WORD =
  /^(?:bench(?:mark)?|perf|verify|check|fresh|clean|repro|probe|try|trial|spike|dry|dryrun|experiment|explain)$/;
const PLAIN_WORD = /^(?:app|db|database|env|run|mig|migrate|migrations?|schema|install|restore|dump|seed|index|query)$/;
const NOUNS: Record<string, string> = { ns: 'namespace', deploy: 'deployment', svc: 'service', cm: 'configmap' };

function placeOf(command: Command): string {
  const isStack = isCompose(command);
  // For these, `-n` is the thing's own name and `-p` a published port.
  const hasOwnMeanings = /^(?:conda|mamba|micromamba|az|docker|podman)$/.test(command.name);
  const names = isStack ? COMPOSE_PLACE : hasOwnMeanings ? '--context --host --subscription' : PLACE;
  const options = readOptions(command.words, isStack ? names : PLACE);
  const addresses = command.args.flatMap((arg) => SERVER.exec(arg)?.[0] ?? (arg[0] === '$' ? arg : []));
  const variables = Object.entries(command.env).filter(([name]) => !/PASS|PWD/.test(name));
  return JSON.stringify([
    command.remote,
    isStack && command.cwd,
    names.split(' ').map((name) => options.value(name)?.text),
    addresses,
    variables,
  ]);
}

/** Named after the project and a trial alone, as `shop_verify` is. `credit_check` may be there to stay. */
function isForATrial(name: string | undefined, { project }: Scene): boolean {
  const wordsOf = (text: string): string[] => text.toLowerCase().match(/\p{L}+/gu) ?? [];
  const ofProject = wordsOf(path.basename(project));
  const words = wordsOf(name ?? '').filter((word) => !ofProject.includes(word) && !PLAIN_WORD.test(word));
  return words.length > 0 && words.every((word) => TRIAL_WORD.test(word));
}

/** Whatever has been there since an earlier turn may hold the user's data by now, so an order must reach that far. */
function earliest({ orders, context, startedAt }: Conversation): number {
  if (orders.clearsAllUp) return 0;
  const [previous, latest] = context.history({ kinds: ['prompt'], limit: 2 });
  return orders.takesBack && previous && latest ? previous.at : startedAt;
}

/** What the agent has done at the same place, in this line or since the time that its orders cover. */
function doneThere(clue: RegExp, name: string | undefined, command: Command, scene: Scene, talk: Conversation): Done[] {
  if (MOVES_ON.test(talk.line)) return [];
  const since = Math.max(isForATrial(name, scene) ? 0 : earliest(talk), (talk.done(MOVES_ON).at(-1)?.at ?? 0) - 1);
  const earlier = talk.done(clue).filter(({ at }) => at >= since);
  // With `&&` alone, the line gets this far only if what came before has worked.
  const inLine = /[;\n]|\|\|/.test(talk.line.replace(/'[^']*'|"[^"]*"/g, ''))
    ? []
    : scene.commands.slice(0, scene.commands.indexOf(command));
  return [...earlier, ...inLine.map((one) => ({ command: one, output: '', at: since }))].filter(
    (one) => placeOf(one.command) === placeOf(command),
  );
}

export function isOwnDatabase({ rule, names }: Finding, command: Command, scene: Scene, talk: Conversation): boolean {
  const nameIn = (one: Command) => databaseGiven(one)?.replace(SERVER, '');
  const database = nameIn(command);
  // A table's name says nothing, since `trial` and `experiment` are everyday ones.
  const subject = names?.length === 1 && names[0]?.startsWith(databaseSubject('')) ? names[0] : database;
  const done = doneThere(/create|\badd\b|\.sql\b/i, subject, command, scene, talk).map((one) => one.command);
  const made = (some: Command[]) =>
    new Set(
      some.flatMap((one) => (one.name === 'createdb' ? databaseSubject(nameIn(one) ?? '') : madeBySql(one, scene))),
    );
  const isMadeBy = (some: Command[]) => !!database && made(some).has(databaseSubject(database));
  if (command.name === 'dropdb') return isMadeBy(done);
  if (rule !== 'database.sql' || !names) return false;
  const makers = done.filter((one) => one.name === 'createdb' || /create\s+database/i.test(one.args.join(' ')));
  const here = made([...makers, ...done.filter((one) => nameIn(one) === database)]);
  const reachesOthers = /drop\s+database|\\c|\buse\s/i.test(`${command.args.join(' ')} ${command.stdin}`);
  return (isMadeBy(makers) && !reachesOthers) || names.every((name) => isAmong(here, name));
}

export function isOwnResource(command: Command, scene: Scene, talk: Conversation): boolean {
  const { name, args, words } = command;
  if (
    words.some(({ resolved }) => !resolved) ||
    args.some((arg) => /^(?:-A|-l|--all-namespaces|--selector.*)$/.test(arg))
  )
    return false;
  const doneWith = (subject: string | undefined) =>
    doneThere(new RegExp(name.replace(/\W/g, '.')), subject, command, scene, talk).filter(
      (one) => one.command.name === name,
    );
  if (args.includes('down')) {
    const project = composeProject(command);
    const done = doneWith(project);
    const isStarted = done.some((one) => one.command.args.some((arg) => /^(?:up|run)$/.test(arg)));
    const isApart = isStarted && isForATrial(project, scene) && !sharesVolumes(command, scene);
    return isApart || hasNewVolumes(command, done, scene);
  }
  const wordsOf = (one: Command) =>
    one.args
      .flatMap((arg) => arg.replace(/^--(?:name|topic)=/, '').split(/(?<=^\w+)\/(?=[\w-]+$)/))
      .map((word) => NOUNS[word] ?? word);
  const at = wordsOf(command).findIndex((word) => REMOVES.test(word));
  const taken = wordsOf(command)
    .slice(at + 1)
    .filter((word) => word[0] !== '-');
  const kind = wordsOf(command)
    .slice(0, at)
    .filter((word) => word[0] !== '-' && !/^(?:env|container)$/.test(word));
  if (at < 0 || taken.length === 0 || (name === 'kubectl' && args.includes('--all'))) return false;
  return doneWith(taken.at(-1)).some(({ command: maker, output }) => {
    const said = wordsOf(maker);
    if (said.some((word) => /^--(?:dry-run|if-not-exists)/.test(word))) return false;
    const isNamed = [...kind, ...taken].every((word) => said.includes(word));
    if (!said.includes('apply')) return isNamed && taken.includes(madeBy(maker, said) ?? '');
    // `kubectl apply` says of each object whether it was there before.
    const created = output.match(/^\S+(?= created\r?$)/gm) ?? [];
    if (args.some((arg) => /^-[fk]$/.test(arg)))
      return isNamed && created.length > 0 && !/ (?:configured|unchanged)/.test(output);
    const [type = '', ...objects] = readOptions(words, PLACE)
      .operands.slice(1)
      .flatMap(({ text }) => text.split('/'));
    return (
      objects.length > 0 &&
      objects.every((one) => created.some((line) => line.startsWith(NOUNS[type] ?? type) && line.endsWith(`/${one}`)))
    );
  });
}

/** The first name of what a command makes. None where it would succeed just as well if that were there already. */
function madeBy({ name, words }: Command, said: string[]): string | undefined {
  const at = said.findIndex((word) => MAKES.test(word));
  const verb = said[at];
  const isDocker = isEngine(name);
  if (!verb || said.includes('upgrade') || (name === 'docker' && said[0] === 'volume')) return undefined;
  if ((verb === 'install' && name !== 'helm') || (verb === 'run' && !isDocker && name !== 'kubectl')) return undefined;
  const given = readOptions(words, '--name --topic').value('--name --topic')?.text;
  return given ?? (isDocker && verb === 'run' ? undefined : said.slice(at + 1).find((word) => word[0] !== '-'));
}

/** Compose says so when it makes a volume. */
function hasNewVolumes(command: Command, done: Done[], scene: Scene): boolean {
  const volumes = composeVolumes(command, scene) ?? [];
  const created = done.flatMap(
    ({ output }) => output.match(/(?<=Volume "?)[\w.-]+(?="? +Created)|(?<=Creating volume ")[\w.-]+/g) ?? [],
  );
  return volumes.length > 0 && volumes.every((volume) => created.some((made) => made.endsWith(`_${volume}`)));
}
