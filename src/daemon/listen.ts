import { randomBytes } from 'node:crypto';
import { once } from 'node:events';
import fs from 'node:fs';
import net from 'node:net';
import path from 'node:path';
import { createInterface } from 'node:readline';
import { errorMessage, TackError, UsageError } from '../base/errors.ts';
import { makePrivateFolder } from '../base/files.ts';
import type { Host } from '../base/host.ts';
import { parsePlainJson } from '../base/json.ts';
import { writeStored } from '../base/stored.ts';
import { ADDRESS_VERSION, addressFile, type Call, daemonFolder, type Reply } from './address.ts';

/** The shortest limit on a socket's path among the systems that we run on. */
const MAX_SOCKET_PATH = 103;

function socketPath(host: Host): string {
  if (host.platform === 'win32') return `\\\\.\\pipe\\tack-${randomBytes(16).toString('hex')}`;
  const usual = daemonFolder(host, 'socket');
  if (Buffer.byteLength(usual) > MAX_SOCKET_PATH) return path.join(fs.mkdtempSync('/tmp/tack-daemon-'), 'socket');
  makePrivateFolder(daemonFolder(host));
  fs.chmodSync(daemonFolder(host), 0o700);
  fs.rmSync(usual, { force: true });
  return usual;
}

function failure(error: unknown): Reply {
  const hint = error instanceof TackError ? error.hint : undefined;
  return { error: { message: errorMessage(error), hint, usage: error instanceof UsageError } };
}

/** Answers one call on each connection, and publishes the address. Returns what closes it. */
export async function listen(host: Host, answer: (call: Call) => Promise<Reply>): Promise<() => void> {
  const address = { pid: process.pid, socket: socketPath(host), token: randomBytes(24).toString('hex') };
  const server = net.createServer((socket) => {
    const lines = createInterface({ input: socket }).on('error', () => {});
    socket.on('error', () => {});
    lines.once('line', async (line) => {
      const call = parsePlainJson(line) as Call | undefined;
      const reply = call?.token === address.token ? await answer(call).catch(failure) : { leaving: true };
      socket.end(JSON.stringify(reply));
    });
  });
  await once(server.listen(address.socket), 'listening');
  writeStored(addressFile(host), ADDRESS_VERSION, address);
  return () => {
    fs.rmSync(addressFile(host), { force: true });
    server.close();
    if (address.socket.startsWith('/tmp/tack-daemon-')) fs.rmSync(path.dirname(address.socket), { recursive: true });
  };
}
