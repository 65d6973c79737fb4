import fs from 'node:fs';
import type { Host } from '../../base/host.ts';
import { dataPath } from '../../base/paths.ts';
import * as is from '../../base/shape.ts';
import { readStored, writeStored } from '../../base/stored.ts';

const VERSION = 1;

/** Where this machine's daemon takes events. There is none until the user asks for one. */
export interface Endpoint {
  address: string;
  port: number;
}

const isEndpoint = is.record<Endpoint>({ address: is.string, port: is.number });

const endpointFile = (host: Host) => dataPath(host, 'queue/endpoint.json');

export const readEndpoint = (host: Host) => readStored(endpointFile(host), VERSION, isEndpoint);

export function writeEndpoint(host: Host, endpoint: Endpoint | undefined): void {
  if (endpoint) writeStored(endpointFile(host), VERSION, endpoint);
  else fs.rmSync(endpointFile(host), { force: true });
}
