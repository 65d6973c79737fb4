import { readConfigFile } from '../../base/config/config.ts';
import { displayPath } from '../../base/paths.ts';
import { isSlipFor } from '../../base/words.ts';
import { installSection } from '../../install/config.ts';
import type { Site } from '../../install/site.ts';
import { packsSection, policySection } from '../../packs/config.ts';

/** With only these, every feature's schema would load for nothing. */
const OWN = ['version', installSection.key, packsSection.key, policySection.key];

/** A line for each table of `tack.toml` that nearly has a known name. Any other may be a newer tackroom's, and passes. */
export async function misspeltTables({ host, root, configFile }: Site): Promise<string[]> {
  const names = Object.keys(readConfigFile(configFile).tables).filter((name) => !OWN.includes(name));
  if (names.length === 0) return [];
  const known = (await import('../config-sections.ts')).allSections.map(({ key }) => key);
  const file = displayPath({ ...host, cwd: root }, configFile);
  return names.flatMap((name) => {
    const meant = !known.includes(name) && known.find((key) => isSlipFor(name, key));
    return meant ? `${file}: [${name}] is not a table, so all in it is ignored. Rename it to [${meant}].` : [];
  });
}
