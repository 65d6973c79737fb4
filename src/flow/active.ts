import fs from 'node:fs';
import type { Host } from '../base/host.ts';
import { dataPath } from '../base/paths.ts';
import { type Project, treeTop } from '../base/project.ts';
import { fingerprint } from '../hooks/fingerprint.ts';

// Every hook event loads this file, so it imports next to nothing.

/** Flows belong to a working tree, whatever the harness or conversation. */
export const flowFile = (host: Host, project: Project, name: 'active' | 'last' | 'lock') =>
  dataPath(host, 'flows', fingerprint(treeTop(project)), name === 'lock' ? name : `${name}.json`);

export const hasFlow = (host: Host, project: Project) => fs.existsSync(flowFile(host, project, 'active'));
