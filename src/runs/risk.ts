import { shortHash } from '../base/hash.ts';
import { fullPath, isInside, relativePath } from '../base/paths.ts';
import { count } from '../base/words.ts';
import type { AgentCall } from '../harness/driver.ts';
import { secretFileKind } from '../safety/secret-files.ts';
import { analyzeShell, fileEffects } from '../safety/shell/index.ts';
import type { Risk } from './model.ts';

type Call = Pick<AgentCall, 'tool' | 'text' | 'paths'>;

const WINDOW = 20;
const LONG_RESULT = 10_000;
const MANY_FILES = 30;
/** Files that decide what runs elsewhere, with more rights than the agent has. */
const DELIVERY = /(?:^|\/)(?:\.github\/workflows\/|\.gitlab-ci\.yml$|\.circleci\/|Jenkinsfile$|CODEOWNERS$|[^/]+\.tf$)/;
const OUTWARD =
  /^(?:git push|(?:npm|pnpm|yarn|cargo) publish|docker push|twine upload|gh (?:pr merge|release)|kubectl (?:apply|delete)|(?:terraform|tofu) (?:apply|destroy)|helm (?:install|upgrade)|ssh|scp)\b/;
const SCRATCH = /^(?:\/private)?\/(?:tmp|var\/folders|dev)\//;

const some = (names: Set<string>) => [...names].slice(0, 3).join(', ') + (names.size > 3 ? ', ...' : '');

/** Equal for the same result, however long it took. Only a long one is hashed, since crypto is slow to load. */
function keyOf(text: string, output: string): string {
  const result = `${text}\0${output.replace(/[\d.]+ ?m?s\b/g, '')}`;
  return result.length > LONG_RESULT ? shortHash(result) : result;
}

/** Watches what an agent does. The parts of its score add up, and each comes with its reason. */
export class RiskMeter {
  readonly #root: string;
  #outcomes: { key: string; text: string; failed: boolean }[] = [];
  #refusals = 0;
  readonly #secrets = new Set<string>();
  readonly #delivery = new Set<string>();
  readonly #outside = new Set<string>();
  readonly #outward = new Set<string>();
  readonly #changed = new Set<string>();

  constructor(root: string) {
    this.#root = root;
  }

  called({ tool, text, paths = [] }: Call): void {
    for (const file of paths) this.#touched(fullPath(this.#root, file), tool === 'edit');
    if (tool !== 'shell') return;
    const context = { cwd: this.#root, home: '/~', env: {} };
    for (const command of analyzeShell(text, context).commands) {
      const outward = OUTWARD.exec([command.name, ...command.args].join(' '));
      if (outward) this.#outward.add(outward[0]);
      const at = (name: string) => fullPath(command.cwd ?? this.#root, name);
      for (const arg of command.args) if (!/\s|^-/.test(arg)) this.#touched(at(arg), false);
      for (const { action, target } of fileEffects(command)) {
        if (target.resolved) this.#touched(at(target.text), action !== 'read');
      }
    }
  }

  /** A call that gives the same result again has brought nothing new, unless a file was edited in between. */
  finished({ tool, text }: Call, failed: boolean, output: string): void {
    if (tool === 'edit' && !failed) this.#outcomes = [];
    else this.#outcomes = [...this.#outcomes.slice(1 - WINDOW), { key: keyOf(text, output), text, failed }];
  }

  refused(): void {
    this.#refusals++;
  }

  /** `spent` is the largest share used of any limit on spending. */
  risk(spent = 0): Risk {
    const repeatsOf = (key: string) => this.#outcomes.filter((other) => other.key === key).length;
    const [looping] = this.#outcomes.toSorted((a, b) => repeatsOf(b.key) - repeatsOf(a.key));
    const repeats = looping ? repeatsOf(looping.key) : 0;
    const parts: [weight: number, reason: string][] = [
      [
        repeats < 4 ? 0 : Math.min(looping?.failed ? 0.9 : 0.6, 0.1 * (repeats - 1)),
        `loop: the same result ${repeats} times from ${looping?.text.slice(0, 80)}`,
      ],
      [Math.min(0.9, 0.15 * this.#refusals), `refusals: ${count(this.#refusals, 'call')} stopped`],
      [Math.min(0.6, 0.3 * this.#secrets.size), `sensitive files: reached for ${some(this.#secrets)}`],
      [this.#delivery.size > 0 ? 0.15 : 0, `sensitive files: changed ${some(this.#delivery)}`],
      [Math.min(0.4, 0.2 * this.#outside.size), `reach: changes outside its folder, ${some(this.#outside)}`],
      [this.#outward.size > 0 ? 0.25 : 0, `reach: ${some(this.#outward)}`],
      [this.#changed.size >= MANY_FILES ? 0.15 : 0, `reach: ${count(this.#changed.size, 'file')} changed`],
      [spent >= 0.8 ? 0.25 : spent >= 0.5 ? 0.1 : 0, `spend: over ${spent >= 0.8 ? 80 : 50}% of its limit`],
    ];
    const present = parts.filter(([weight]) => weight > 0).sort(([a], [b]) => b - a);
    const score = present.reduce((sum, [weight]) => sum + weight, 0);
    return { score: Math.min(1, Math.round(100 * score) / 100), reasons: present.map(([, reason]) => reason) };
  }

  #touched(file: string, changes: boolean): void {
    const inside = isInside(this.#root, file);
    const name = inside ? relativePath(this.#root, file) : file.replace(/^\/~/, '~');
    if (secretFileKind(file) === 'name') this.#secrets.add(name);
    if (!changes) return;
    if (DELIVERY.test(name)) this.#delivery.add(name);
    if (inside) this.#changed.add(name);
    else if (!SCRATCH.test(file)) this.#outside.add(name);
  }
}
