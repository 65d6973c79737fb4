// What the user's own words tell the agent to throw away. A mention, a question or a "don't" is no order.
import type { HookContext } from '../../hooks/hook.ts';
import { CHINESE, ordersInChinese } from './chinese-orders.ts';

/**
 * Fenced and quoted text; a tagged block, which is how a harness or a job passes on what others wrote; and all that follows
 * the log's cut, since such a block may have begun in what was cut out.
 */
const NOT_THE_USERS =
  /```[\s\S]*?(?:```|(?![\s\S]))|^<([\w-]+)[^>\n]*>[\s\S]*?(?:<\/\1>|(?![\s\S]))|^…$[\s\S]*|^[> \t].*$/gm;
const NEGATION = /(?:\b(?:not|never(?! ?mind)|without|dont|nor)\b|n['’]t\b|不要(?!了)|不许|不能|别|先不).*/is;
/** "If you need to" leaves the choice to the agent. */
export const CONDITION =
  /\b(?:if(?! (?:(?:you|u) (?:need|have to|want|must|like)|need(?:ed| be)|necessary|(?:it|that)['’]?s (?:easier|simpler|quicker)))|unless|when|once|until|otherwise)\b|如果|要是|否则/i;
/** A question that is an order. */
export const POLITE = /\b(?:can|could|would|will) you\b/i;
const OPENING =
  /^(?:(?:(?:it['’]?s )?(?:fine|safe|ok(?:ay)?) to|please|pls|also|and|then|now|just|ok(?:ay)?|so|actually|yes|yeah|no|nope|nah|hmm+|let['’]?s|we(?: can| should|['’]ll)|you (?:can|may)|go ahead and|feel free to|(?:can|could|would|will) you|i(?: want|['’]d like|\sneed)(?: you)? to|first|finally)\b\W*|[-*•]\s+|\d+[.)]\s+)*/i;
const CONSENT =
  /^\W*(?:y(?:es|eah|ep)?|ok(?:ay)?|sure|go ahead|do it|please do|好的?|可以|是的?|行)(?:\W+(?:please|go ahead|do (?:it|that)|thanks))*\W*$/i;
const OFFER = /^(?:shall i|should i|(?:do you )?want me to|would you like me to|(?:can|may) i|ok(?:ay)? to) (.+)\?$/i;

const REBUILD_IT = /^(?:rebuild|re-?create|reset) it\W*$/i;

const TAKE_BACK =
  /^(?:(?:revert|undo|scrap|ditch|abandon|bin)(?=$| (?:it|th\w+|all|every\w+|your|what\w*|both|my|to|back|last|changes|edits|commits?|\S+[./]\S+)\b)|(?:throw|back|rip)(?: \S+){0,5}? (?:away|out)|put(?: \S+){1,5}? back(?=$| (?:as|how|the way|to)\b)|go back to(?= (?:how|what|where|main|master|the (?:old|previous|last|original|first|way))\b)|start (?:over|again|fresh|from scratch)|(?:forget(?: about)?|never ?mind)(?: it| that| this| the whole thing)?$)\b|^(?:git (?:reset --hard|checkout -- \.|restore \.)|hard[- ]reset)(?=$| (?:HEAD|to|it|back|the|please|pls)\b)/i;
/** Programs do these too, so what they are about decides. */
const REMOVE =
  /^(?:delete|remove|rm(?: -\w+)*|trash|toss|bin|drop|discard|restore|roll(?: \S+){0,4}? ?back|get rid of|clean(?: \S+){0,3}? up|clear(?: out)?|tidy up|nuke|wipe|kill|tear down|uninstall|destroy)\b/i;
/** Said of work, these mean to improve it. */
const TIDY = /^(?:clean|tidy)/i;
const LEFTOVERS = /\b(?:scratch|temp(?:orary)?|leftovers?|after yourself)\b|临时/i;
const YOURS = /\byou (?:just )?(?:made|did|created|added|wrote|started)\b/i;
/** "Remove the import" takes nothing back, and "remove that experiment" does. */
const OWN_DOING =
  /\b(?:experiments?|spike|prototype|attempt|approach|changes?|edits|(?<!-|\b(?:from|in) (?:\w+ ){0,2})commits?|stash(?:es)?|branch(?:es)?|worktrees?)\b|^\W*(?:(?:all (?:of )?)?(?:it|that|this|them|those)(?: all)?|everything)?\W*$/i;
const WHOLE =
  /\b(?:all|everything|whole|entire\w*|completely|start (?:over|again|fresh|from)|experiment|spike|prototype|branch|last commit|clean)\b/i;
const RESERVATION =
  /\b(?:(?<!\b(?:no need|nothing|anything|need) to |worth )keep|except|(?<!\b(?:is|its|it['’]s|has|are) )only|apart from|other than|but not|leave)\b|(?<!不[用必]|无需)保留|留[着在下]|除[了外]|只(?![是有])/i;
const TRIAL =
  /^(?:try(?! (?:to|again))|experiment|spike|prototype|see (?:if|whether|what)|what if)\b|\b(?:as an|quick|an) experiment\b|试试|试一下/i;

/** What comes after these in a sentence, or in a list under them, is what some program is to do. */
export const DESIGN =
  /\b(?:should|must|shall|each|every|script|command|button|endpoint|function|helper|hook|teardown|fixture|job|task|target|flag|option|steps?|document|readme|on (?:log ?(?:in|out)|sign ?(?:in|out)|start(?:up)?|boot|exit|click|submit))\b/i;
/** "Write a seed script, then …": the program is only named, so what follows is for the agent again. */
const NEXT_JOB =
  /^(?:write|add|create|make|fix|update) (?:(?!\b(?:that|which|to|for|so|should|must|will|when|where|with|\w+ing)\b)[^,:])+, (?:and )?then /i;
/** Words around a name that leave it the thing meant. */
const PADDING =
  /(?<!\S)(?:the|my|our|that|those|these|both|files?|folders?|director(?:y|ies)|too|now|again|please|pls|anyway|as well|completely|entirely|for me)(?!\S)|[`'"]/gi;

export interface Clause {
  text: string;
  conditional: boolean;
  /** It tells the agent what to do now, whatever happens. */
  isDirect: boolean;
}

/** The user's latest prompt or, where that is a plain yes or "rebuild it", what the agent had just spoken of. */
export function latestOrder({ history }: HookContext): string {
  const events = history({ kinds: ['prompt', 'stop'], limit: 40 }).filter(({ agent }) => !agent);
  const at = events.findLastIndex(({ kind }) => kind === 'prompt');
  const prompt = events[at]?.text ?? '';
  const before = events[at - 1];
  if (before?.kind !== 'stop') return prompt;
  const last =
    (before.text ?? '')
      .trim()
      .split(/(?<=[.!?])\s+|\n/)
      .at(-1) ?? '';
  if (CONSENT.test(prompt)) return (/\bor\b/.test(last) ? undefined : OFFER.exec(last)?.[1]) ?? prompt;
  if (!REBUILD_IT.test(prompt.replace(OPENING, ''))) return prompt;
  const [, database] =
    /^(?:The (?:\w+ )?)?`?(\S+\.(?:db|sqlite3?|duckdb))\b.*\b(?:rebuil|re-?creat|reset)/.exec(last) ?? [];
  return database ? `delete ${database}` : prompt;
}

export const ownWords = (prompt: string) => prompt.slice(0, 8000).replace(NOT_THE_USERS, '');

/** Each clause from its verb on, without pasted text and without whatever follows a negation. */
export function clausesOf(prompt: string): Clause[] {
  const restated = ordersInChinese(ownWords(prompt)).map((text) => ({ text, conditional: false, isDirect: true }));
  return [...clausesAsWritten(prompt), ...restated];
}

function clausesAsWritten(prompt: string): Clause[] {
  let heading = '';
  return ownWords(prompt)
    .split(/(?<=[.!?;])(?<!\b\d\.)\s+|[\n。！；]/)
    .flatMap((sentence) => {
      const above = /^(?:[-*•]|\d+[.)])\s/.test(sentence) ? heading : '';
      if (!above && sentence) heading = sentence;
      if (/[?？]$/.test(sentence) && !POLITE.test(sentence)) return [];
      const conditional = CONDITION.test(sentence) || CHINESE.test(sentence.replace(/\S+\.\w+|["'`“].*["'`”]/g, ''));
      const from = NEXT_JOB.exec(sentence)?.[0].length ?? 0;
      return sentence
        .replace(/\bif not,? /i, ', ')
        .split(/[,:] | [-–]+ |[—，]| but | so |(?<=[\u4e00-\u9fff]) +(?=[\u4e00-\u9fff])/)
        .flatMap((part) => part.replace(NEGATION, '').split(/ and (?!(?:the|its|their|any|all)\b)| then /))
        .map((part) => ({
          text: part
            .trim()
            .replace(OPENING, '')
            .replace(/[.!?;]+$/, ''),
          conditional,
          isDirect:
            !conditional &&
            !CONDITION.test(above) &&
            !DESIGN.test(
              `${above} ${sentence.slice(sentence.indexOf(part) < from - 'then '.length ? 0 : from, sentence.indexOf(part))}`,
            ),
        }));
    });
}

export class Orders {
  /** The user has told the agent to take its work back. */
  readonly takesBack: boolean;
  /** That covers more than what it did last. */
  readonly takesAllBack: boolean;
  /** What this turn does is on trial, or is to be taken back if it fails. */
  readonly isTrial: boolean;
  /** Some of the work is to stay. */
  readonly keepsSome: boolean;
  readonly clauses: Clause[];
  /** The prompt without what others wrote. */
  readonly words: string;
  /** The user has told the agent to clear away what it made along the way. */
  readonly clearsUp: boolean;
  /** What each order to remove something is about. In "remove the import from a.ts" that is not the file. */
  readonly #removed: string[];
  readonly #prompt: string;

  constructor(prompt: string) {
    this.#prompt = prompt;
    this.clauses = clausesOf(prompt);
    this.words = ownWords(prompt);
    const objectOf = (text: string) => text.replace(REMOVE, '').replace(TAKE_BACK, '');
    const clearsUp = ({ text }: Clause) =>
      REMOVE.test(text) && (LEFTOVERS.test(text) || YOURS.test(text) || /^(?:clean|tidy) up$/i.test(text));
    const takesBack = ({ text }: Clause) =>
      TAKE_BACK.test(text) ||
      (REMOVE.test(text) && !TIDY.test(text) && (OWN_DOING.test(objectOf(text)) || YOURS.test(text)));
    const firm = this.clauses.filter(({ conditional }) => !conditional);
    const direct = this.clauses.filter(({ isDirect }) => isDirect);
    this.keepsSome = RESERVATION.test(prompt);
    this.takesBack = firm.some(takesBack);
    this.takesAllBack = !this.keepsSome && direct.some((clause) => takesBack(clause) && WHOLE.test(clause.text));
    this.clearsUp = this.takesAllBack || direct.some(clearsUp);
    this.isTrial = this.clauses.some((clause) => takesBack(clause) || TRIAL.test(clause.text));
    this.#removed = direct
      .filter(({ text }) =>
        REMOVE.test(text) ? !/^(?:restore|roll)/i.test(text) : /^(?:scrap|ditch|throw)\b/i.test(text),
      )
      .filter(({ text }) => !TIDY.test(text))
      .flatMap(({ text }) =>
        objectOf(text)
          .replace(
            / (?:from|in|inside|of|on|to|for|except|other than|apart from|besides|that|which|you|since|because|before) .*/i,
            '',
          )
          .split(/ and /),
      )
      .map((thing) => thing.replace(PADDING, ' ').trim());
  }

  keepsSomeOutside(passages: RegExp): boolean {
    return RESERVATION.test(this.#prompt.replace(passages, ''));
  }

  /**
   * Whether an order to remove something ends in this name, alone or beside the word for its `kind`. "Remove the login
   * button" is not about a branch `login`.
   */
  removes(name: string | RegExp, kind = /^$/): boolean {
    if (typeof name !== 'string') return this.#removed.some((thing) => name.test(thing));
    return this.#removed.some((thing) => {
      const words = thing.match(/[\w.@/-]+|[^\s\w.@/-]+/g)?.filter((word) => !kind.test(word)) ?? [];
      const word = words.at(-1)?.replace(/^\.\/|\/$/g, '') ?? '';
      return name === word || (/[./_-]/.test(words.at(-1) ?? '') && `/${name}`.endsWith(`/${word}`));
    });
  }
}
