import { type Config, readSection } from '../base/config/config.ts';
import { DAY_MS } from '../base/time.ts';

export const MB = 1024 * 1024;

export interface Limits {
  fileBytes: number;
  storeBytes: number;
  keepMs: number;
}

export async function limitsOf(config: Config): Promise<Limits> {
  const isSet = config.files.user.tables.checkpoints ?? config.files.project.tables.checkpoints;
  const section = isSet ? readSection(config, (await import('./config.ts')).checkpointsSection) : undefined;
  const set = { ...section?.user, ...(section?.trusted ? section.project : {}) };
  return {
    fileBytes: (set.max_file_mb ?? 20) * MB,
    storeBytes: (set.max_store_mb ?? 1024) * MB,
    keepMs: (set.keep_days ?? 30) * DAY_MS,
  };
}

/** How much one step may take in of what a snapshot leaves out: ignored files and very large ones. */
export const rescueBytes = ({ storeBytes }: Limits) => storeBytes / 4;
