import type { Host } from '../base/host.ts';
import { dataPath } from '../base/paths.ts';
import * as is from '../base/shape.ts';
import { readStored } from '../base/stored.ts';
import type { Install } from './install.ts';

export const ADDRESS_VERSION = 1;

/** Kept where only the user can read it. The token matters on Windows, where anyone may open a named pipe. */
export interface Address {
  pid: number;
  socket: string;
  token: string;
}

const isAddress = is.record<Address>({ pid: is.number, socket: is.string, token: is.string });

export interface Call {
  token: string;
  method: string;
  params: unknown;
  from?: Install;
}

export interface Reply {
  result?: unknown;
  error?: { message: string; hint?: string; usage?: boolean };
  /** The call was not taken, and is to be made to the next daemon. */
  leaving?: boolean;
  /** It is leaving for a daemon of another install, which the caller is to wait for. */
  replaced?: { onDemand: boolean };
}

export const daemonFolder = (host: Host, ...parts: string[]) => dataPath(host, 'daemon', ...parts);
export const addressFile = (host: Host) => daemonFolder(host, 'address.json');
export const lockFile = (host: Host) => dataPath(host, 'locks/daemon');
export const logFile = (host: Host) => daemonFolder(host, 'daemon.log');

export const readAddress = (host: Host) => readStored(addressFile(host), ADDRESS_VERSION, isAddress);
