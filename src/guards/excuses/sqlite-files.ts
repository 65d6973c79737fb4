import path from 'node:path';
import { requestCheckpoint } from '../../checkpoints/request.ts';
import { namesIn, statOf } from '../../safety/disk.ts';
import type { Command } from '../../safety/shell/index.ts';
import type { Conversation } from './conversation.ts';
import { mayAllGo } from './files.ts';

const ADDRESS = /^(?:sqlite[\w+]*:(?:\/\/\/?)?|file:)([^?$`]+\.(?:db|sqlite3?))(?:\?.*)?$/;
/** Flask and Prisma take a relative address from their own folders. */
const BASES = ['.', 'instance', 'prisma'];

/** A migration tool that the command line points at a SQLite file which is not there yet, or which may go. */
export async function isOnSpareFile({ env, cwd, remote }: Command, talk: Conversation): Promise<boolean> {
  const [, name] = ADDRESS.exec(env.DATABASE_URL ?? '') ?? [];
  if (name === undefined || cwd === undefined || remote !== undefined) return false;
  // With two slashes the path is absolute for some tools, and with three it is relative for others.
  const places = [...BASES.map((base) => path.resolve(cwd, base, name)), path.resolve('/', name)];
  const files = [...new Set(places)].filter((file) => statOf(file));
  if (!talk.root || (files.length > 0 && !(await mayAllGo(files, talk)))) return false;
  // A tool that does not read the variable would take the everyday database instead.
  const nearby = BASES.flatMap((base) => namesIn(path.join(cwd, base)).map((file) => path.join(cwd, base, file)));
  requestCheckpoint(
    talk.event,
    nearby.filter((file) => /\.(?:db|sqlite3?)(?:-wal)?$/.test(file)),
  );
  return true;
}
