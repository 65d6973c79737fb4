import type { Host } from '../base/host.ts';
import { dataPath } from '../base/paths.ts';

/** Runs and tasks cannot be made again. */
export const keptDatabases = (host: Host) => [dataPath(host, 'runs/runs.db'), dataPath(host, 'queue/queue.db')];
