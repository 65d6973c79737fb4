// With a tool that only migrates forwards, such as Flyway or Drizzle, a migration is rolled back by hand.
import { basename } from 'node:path';
import { joinPath } from '../../base/paths.ts';
import { limitsOf } from '../../checkpoints/limits.ts';
import { Store } from '../../checkpoints/store.ts';
import { smallText } from '../../safety/disk.ts';
import { isAmong, madeByScript } from '../../safety/guard/sql.ts';
import type { Conversation } from './conversation.ts';

export const MIGRATION = /(?:^|[\\/])(?:migrations?|migrate|drizzle|alembic)[\\/]/;
const LAST_TURNS = 3;
const MAX_FILES = 20;

/** A first migration often describes tables that are there already, with their data. */
const BASELINE = /(?:^|[\W_])(?:init(?:ial)?|baseline|squash(?:ed)?)[\W_]|^(?:0+|[VB]0*[01])[_.]\D/i;

/** As Alembic, Rails and Sequelize write it. */
const ADDS_COLUMN =
  /\b(?:add_?column\W+(?!sa\W)(\w+)\W+(?:sa\.Column\W+)?|batch_alter_table\W+(\w+).*\s+\w+\.add_column\W+sa\.Column\W+)(\w+)/gi;

const isLaterMigration = (file: string) =>
  MIGRATION.test(file) &&
  /\.(?:sql|py|rb|[cm]?[jt]s)$/.test(file) &&
  !BASELINE.test(basename(file)) &&
  !BASELINE.test(file.split(MIGRATION).at(-1) ?? '');

const madeBy = (migration: string) => [
  ...madeByScript(migration),
  ...[...migration.matchAll(ADDS_COLUMN)].map(([, table, inBatch, column]) =>
    `${table ?? inBatch}:${column}`.toLowerCase(),
  ),
];

/** Whether these tables and columns all come from migrations that the agent has added lately. */
export async function undoesOwnMigrations(subjects: string[], talk: Conversation): Promise<boolean> {
  const ofThisTurn = talk.context
    .history({ kinds: ['after-tool'], tools: ['edit'], limit: 200 })
    .flatMap(({ at, paths = [] }) => (at >= talk.startedAt ? paths : []))
    .filter((file) => isLaterMigration(file) && talk.authorship(file) === 'made')
    .map((file) => smallText(file) ?? '');
  const made = new Set([...ofThisTurn, ...(await ofEarlierTurns(talk))].flatMap(madeBy));
  return subjects.every((subject) => isAmong(made, subject) && !talk.hasClashedWith(subject.replace(/.*[.:]/, '')));
}

/** From the checkpoints, since the agent may have deleted them by now. */
async function ofEarlierTurns(talk: Conversation): Promise<string[]> {
  const { root, context, event } = talk;
  if (!root) return [];
  // A pull or a switch of branch adds migrations too, and those are someone else's.
  const mayBeBroughtIn = talk.hasRun(
    /\b(?:git|gh)\b.*\b(?:pull|merge|rebase|pick|stash|(?:switch|checkout) (?!-[bc] |-- ))/,
  );
  const isOwn = (file: string) => !mayBeBroughtIn || talk.authorship(joinPath(root, file)) === 'made';
  const texts = await Store.use(context.host, root, await limitsOf(context.config), (store) => {
    const blobs = store
      .steps()
      .filter(
        ({ conversation, kind, unconfirmed }) => conversation === event.conversation && kind === 'turn' && !unconfirmed,
      )
      .slice(-LAST_TURNS)
      .flatMap(({ changes }) => changes)
      .flatMap(({ path, before, after, by }) =>
        after && !before && !by && isLaterMigration(path) && isOwn(path) ? after.blob : [],
      );
    return Promise.all(blobs.slice(0, MAX_FILES).map((blob) => store.git(['cat-file', 'blob', blob])));
  });
  return texts ?? [];
}
