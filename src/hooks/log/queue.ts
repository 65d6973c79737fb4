import fs from 'node:fs';
import path from 'node:path';
import { ifPresent, makePrivateFolder, readText } from '../../base/files.ts';
import type { Host } from '../../base/host.ts';
import { dataPath } from '../../base/paths.ts';
import { parseAs } from '../../base/rows.ts';
import { anything } from '../../base/shape.ts';
import { setAside } from '../../base/stored.ts';
import { isNewEvent, type NewEvent } from './record.ts';

// Events reach the database through a folder with one small file for each. Writing one waits for no lock and loads no
// library, and it survives a killed process and a busy or damaged database.

const queueFolder = (host: Host) => dataPath(host, 'log/queue-v1');
const ABANDONED_MS = 60_000;

let written = 0;

export function enqueue(host: Host, event: NewEvent): void {
  const name = `${event.at}-${process.pid}-${String(++written).padStart(9, '0')}`;
  const text = JSON.stringify(event);
  const write = () => fs.writeFileSync(path.join(queueFolder(host), name), text, { mode: 0o600 }) ?? true;
  if (ifPresent(write)) return;
  makePrivateFolder(queueFolder(host));
  write();
}

/** The names of the waiting events, oldest first. */
export function queuedNames(host: Host): string[] {
  return (
    ifPresent(() => fs.readdirSync(queueFolder(host)))
      ?.filter((name) => !name.endsWith('.damaged'))
      .sort() ?? []
  );
}

/** `undefined` when another process has taken the event, or is still writing it. */
export function readQueued(host: Host, name: string): NewEvent | undefined {
  const file = path.join(queueFolder(host), name);
  const text = readText(file);
  const event = parseAs(text ?? '', isNewEvent);
  if (event) return event;
  if (parseAs(text ?? '', anything) !== undefined) setAside(file);
  else if (!(host.now() - Number.parseInt(name, 10) < ABANDONED_MS)) dequeue(host, name);
  return undefined;
}

export function dequeue(host: Host, name: string): void {
  ifPresent(() => fs.unlinkSync(path.join(queueFolder(host), name)));
}
