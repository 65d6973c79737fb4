// What the user's own words tell the agent to throw away. A mention, a question or a "don't" is no order.
import { type Act, actsIn } from './acts.ts';
import { type Clause, clausesOf } from './clauses.ts';
import { ownWords } from './own-words.ts';
import { anyOf, endingIn, FILE_NAME, words } from './words.ts';

/** "Remove the import" takes nothing back, and "remove that experiment" does. */
const OWN_DOING = endingIn(
  `experiments?|spike|prototype|attempt|approach|idea|changes?|edits|modifications|diff|patch|work|mess|refactor(?:ing)?|rewrite|turn|mission|commits?|stash(?:es)?|branch(?:es)?|worktrees?
  what(?:ever)?|(?:uncommitted|unstaged|this|that) stuff|(?:working )?tree|HEAD(?:~1?|\\^)?`,
  '改动|修改|编辑|变更|工作区|实验|尝试|方案|提交|重构|[这那]一?[版轮次笔][改写]?|版本|(?:[你刚才]|没提交|未提交).{0,6}|^代码|样子|状态|原样|之前|一行',
);
const COMMIT = endingIn('commits?|HEAD(?:~1?|\\^)', '提交(?:的.{0,6})?|[这那]一?笔');
const YOURS = words(
  `(?:you|u)(?:'ve| have)? (?:just )?(?:made|did|done|created|added|wrote|written|started|changed|touched|committed)|after yourself`,
  '你(?:刚才?)?[写建加改生弄]',
);
const LEFTOVERS = words('scratch|temp(?:orary)?|leftovers?|junk|cruft|litter|clutter|mess', '临时|垃圾');
const WHOLE = words(
  'all|everything|whole|entire\\w*|completely|the lot|start (?:over|again|fresh|from)|experiment|spike|prototype|branch|last commit|clean',
  '全|所有|整个|都|统统|彻底|分支',
);
const ONLY = words('only|just the|just that', '只(?![是有])|仅');
const TRIAL = new RegExp(
  `^(?:\\w+ ){0,3}${anyOf('try(?! (?:to|again))|experiment|spike|prototype|see (?:if|whether|what)|what if')}|${anyOf('(?:as an|quick|an) experiment', '试试|试一下|试下')}`,
  'i',
);
/** These mean as much in a program as in git, so what they are about decides. */
const EVERYDAY_UNDO = /^(?:restore|roll|put|take|change|forget|never|abort|恢复|还原|回[滚到]|改回)/i;
const CHANGES = words('changes|edits|work|files|code|staged', '改动|修改|代码|文件');

export class Orders {
  /** The prompt without what others wrote. */
  readonly words: string;
  readonly clauses: Clause[];
  /** What the user wants done now, or if the agent finds that some condition holds. */
  readonly acts: Act[];
  /** What the user wants kept, however they say so. */
  readonly kept: Act[];
  /** The user has told the agent to take its work back. */
  readonly takesBack: boolean;
  /** That covers more than what it did last. */
  readonly takesAllBack: boolean;
  /** What this turn does is on trial, or is to be taken back. */
  readonly isTrial: boolean;
  /** Some of the unsaved work is to stay. */
  readonly keepsSome: boolean;
  /** "Undo the commit but keep the changes" asks for a soft reset. */
  readonly keepsChanges: boolean;
  /** The user has told the agent to clear away what it made along the way. */
  readonly clearsUp: boolean;

  constructor(prompt: string) {
    this.words = ownWords(prompt);
    this.clauses = clausesOf(this.words);
    const all = actsIn(this.clauses);
    this.acts = all.filter(({ verb, clause }) => verb !== 'keep' && clause.mood !== 'aside');
    this.kept = all.filter(({ verb }) => verb === 'keep');
    const back = this.acts.filter(takesBack);
    const isWithdrawn = this.kept.some(
      (act) => act.things.length === 0 && all.indexOf(act) > all.indexOf(back.at(-1) as Act),
    );
    this.takesBack = back.length > 0 && !isWithdrawn;
    this.keepsSome =
      this.kept.some(({ things }) => !things.some((thing) => COMMIT.test(thing))) ||
      (back.length > 0 && back.every(isInPart));
    this.keepsChanges =
      /\bsoft\b/i.test(this.words) ||
      this.kept.some(({ things, topics }) => CHANGES.test(`${things.join(' ')} ${topics[0]}`));
    const firm = this.takesBack ? back.filter(({ clause }) => clause.mood === 'now') : [];
    this.takesAllBack = !this.keepsSome && firm.some(({ clause }) => WHOLE.test(clause.text));
    this.clearsUp = this.takesAllBack || this.acts.some(clearsUp);
    this.isTrial = this.takesBack || this.clauses.some(({ text }) => TRIAL.test(text));
  }

  /** Whether something is ordered gone, and not asked for again. `isIt` judges an object, and `isTopic` what an "it" means. */
  givesUp(isIt: (thing: string, act: Act) => boolean, isTopic: (text: string, act: Act) => boolean): boolean {
    const isAbout = (act: Act) =>
      act.things.length > 0
        ? act.things.some((thing) => isIt(thing, act))
        : act.topics.some((text) => isTopic(text, act));
    return this.acts.some((act) => act.verb !== 'tidy' && isAbout(act)) && !this.kept.some(isAbout);
  }
}

function takesBack({ verb, said, things, rest, topics, clause }: Act): boolean {
  if (verb === 'tidy' || (verb === 'empty' && !/^reset|重置|推倒/i.test(said))) return false;
  if (things.some((thing) => OWN_DOING.test(thing))) return !/^(?:from|in) .*commit/i.test(rest);
  if (things.length > 0)
    return (
      verb === 'undo' &&
      !EVERYDAY_UNDO.test(said) &&
      !/^撤销./.test(clause.text.replace(FILE_NAME, '').replace(/\s/g, ''))
    );
  if (YOURS.test(rest)) return true;
  if (/^(?:in|from|on|inside|under|before) /i.test(rest) && (verb !== 'undo' || /^in the /i.test(rest))) return false;
  if (verb === 'undo' && !/^(?:restore|恢复$)/i.test(said)) return true;
  if (
    /\ball (?:of )?(?:that|this|it)\b|\b(?:it|that) all\b|the lot/i.test(clause.text) &&
    /^(?:throw|ditch|bin|toss|chuck|discard|trash)/i.test(said)
  )
    return true;
  return (
    topics.length === 0 ||
    topics.some((text) => YOURS.test(text) || text.split(/\s|(?<=[的个])/).some((word) => OWN_DOING.test(word)))
  );
}

/** As in "revert only the config change". */
const isInPart = ({ things, rest, clause }: Act) =>
  ONLY.test(clause.text) ||
  (things.length > 0 &&
    (/^(?:to|in) (?!main|master|HEAD|how|what)/i.test(rest) || things.join(' ').search(FILE_NAME) >= 0));

const clearsUp = ({ verb, things, rest, clause }: Act) =>
  clause.mood === 'now' &&
  (verb === 'tidy' || verb === 'remove') &&
  (LEFTOVERS.test(things.join(' ')) ||
    YOURS.test(`${things.join(' ')} ${rest}`) ||
    /^(?:\w+ ){0,2}(?:clean|tidy) up$/i.test(clause.text));
