// The words with which people give something up, or hold on to it.
import { isSlipFor } from '../../base/words.ts';
import { anyOf } from './words.ts';

/** `tidy` may as well mean to improve. */
export type Verb = 'remove' | 'undo' | 'empty' | 'tidy' | 'keep';

const GONE =
  'deleted|removed|dropped|trashed|binned|tossed|wiped|nuked|scrapped|discarded|reverted|reset|thrown (?:away|out)|cleared|purged|disposed of';
const WORTHLESS = `junk|garbage|worthless|trash|rubbish|useless|pointless|obsolete|redundant|disposable|throwaway|expendable|dead weight|unneeded|not (?:needed|required|necessary|worth keeping)|no longer (?:needed|required|necessary|useful)`;

/** Each with the English that comes before its object, the English that comes after it, and Chinese, which may do either. */
const VERBS: [Verb, leading: string, trailing: string, chinese: string][] = [
  [
    'undo',
    `revert(?:ing)?|undo(?:ing)?|scrap|abandon|abort|cancel(?= (?:all|your|th[eo]se|the (?:changes|edits)))|give up on|pretend i never|roll ?back|back out|put back|take back|change back|rewind|ctrl[ +-]?z|cmd[ +-]?z|restore
    (?:go|get (?:me|us)|take (?:me|us)|^)\\s?back to(?= (?:how|what|where|before|main|master|HEAD|square|last commit|(?:the|a|our|my) (?:old|previous|last|original|first|way|clean|earlier|state|version)))
    start (?:over|again|afresh|fresh|from (?:scratch|zero|the last commit|HEAD))|clean slate|(?:give|get) me a clean(?= (?:working )?(?:tree|checkout))|(?<!i )forget(?! what i)(?: about)?|never ?mind|scratch(?= that| all)
    (?:git )?reset (?:--)?hard|hard[- ]reset|git (?:checkout(?: --)?|restore) \\.`,
    `(?:how|the way|as|like) it was(?: before)?|never happened|(?:the way|as|how) you found it`,
    `撤[销掉回了]?|回[退滚]|退(?:回[去到]?|掉|(?=了))|[改变换]回[去来到]|改回|当我没说|还原[到成]?|恢复(?:[到成]|原样)?|回到|[放舍]弃|算了|(?<!先|暂时)不(?:搞|做|弄|试|折腾)了|作废|废[掉弃了]|重来`,
  ],
  [
    'empty',
    `reset|re-?seed|truncate|flush|empty(?: out)?|re-?create|rebuild|regenerate|re-?init\\w*|reload the (?:fixtures|seeds)`,
    '',
    '清空|重新(?:生成|初始化|建)|重[置建]|推倒|清(?=库)',
  ],
  ['tidy', 'clean ?up|tidy(?: up)?(?! away)|clean(?! out)', '', '清理(?!掉)|收拾'],
  [
    'remove',
    `(?:force[- ])?del(?:ete)?|remove|(?:git )?rm(?: -\\w+)*|-D|(?<=mind )(?:discarding|deleting|removing|clearing(?: out)?)|trash|toss(?: out)?|bin|drop|discard|get rid(?: of)?|nuke|wipe(?: out)?|kill(?: off)?|purge|axe|zap|yeet
    chuck(?: out)?|erase|ditch|lose|losing|shred|destroy|torch|burn|uninstall|retire|prune|clear(?: out| away)?|clean out|tidy away|do away with|dispose of|take down
    rip out|blow away|throw (?:away|out)|tear down|(?:no more|no further|no) (?:use|need) for|(?:do ?n'?o?t|no longer|wo ?n'?t) (?:need|care (?:about|for)|want)(?! to| you)|idc about`,
    `(?:can|may|should|must|has to|needs? to)(?: all| both| just| also| safely)? (?:go(?: away| in the (?:bin|trash))?(?! (?:in|into|to|on|under|live|ahead|through|up|out|back|there|first|with|down|off\\w*|wrong|stale|bad)\\b)|die|be (?:${GONE}|gone))
    (?<= )(?:is|are|was)(?: (?:all|both|just|only|now|totally|completely|pure))? (?:${WORTHLESS}|(?:fine|safe|ok(?:ay)?) to (?:delete|remove|wipe|reset|nuke|drop|lose))
    (?:is|are)n'?t needed|does ?n'?o?t matter|should ?n'?o?t (?:exist|be there)|disappear|(?<!is |are |'s |was |were )gone|(?<=make \\S+ )go away|(?<=want \\S+ )(?:${GONE})|not worth (?:keeping|saving|rescuing)`,
    `删[除掉光]?|移除|[干抹砍铲](?:掉|(?=了))|扔[掉]?|丢[掉弃]?|清(?:理?掉|除|出去|[光]|(?=了|一下|吧|$))|咔嚓掉?|去掉|拿掉|[毙扬]了|拜拜|销毁|消失|不要(?=[了啦]|$)|不需要了|没用了|用不[到着上]了|不用了|无所谓|随便你?(?:搞|弄|造|玩|折腾)|不重要`,
  ],
  [
    'keep',
    `keep(?:ing)?(?! (?:going|getting|\\w+ing\\b|in mind|it (?:simple|short)))|leave(?!.* you found)|preserve|except(?: for)?|apart from|other than|besides|but not|spare|still (?:need|use|want(?! \\S+ (?:gone|deleted|removed)))`,
    `(?<!we |let'?s )stays?|(?:should|must) (?:stay|survive|remain)|(?<=\\b(?:rest|others?|else) )(?:is|are|looks?|of it is)`,
    '保留|(?<![遗残停])留(?!着也|言)[着在下]?|除[了外]|[别不]要?[动碰](?!手)|还[要有得]用|不用[动管]',
  ],
];

export const VERB = new RegExp(
  VERBS.flatMap(([, leading, trailing, chinese]) => [
    `(${anyOf(leading)})`,
    `(${anyOf(trailing || '$^')})`,
    `(${chinese})`,
  ]).join('|'),
  'gi',
);

/** The verb that a match of `VERB` has found, and on which side its object stands. */
export function verbOf(match: RegExpMatchArray) {
  const group = match.slice(1).findIndex((text) => text !== undefined);
  return {
    verb: VERBS[Math.floor(group / 3)]?.[0] ?? 'keep',
    side: (['after', 'before', 'either'] as const)[group % 3],
  };
}

const OFTEN_MISTYPED = ['delete', 'remove', 'revert', 'discard', 'database', 'everything'];

/** A letter left out or two swapped. One changed or added makes other words, such as "remote" and "deleted". */
export const withSlipsMended = (text: string) =>
  text.replace(
    /(?<![\w./-])[a-z]{5,10}(?![\w/-]|\.\w)/g,
    (typed) =>
      OFTEN_MISTYPED.find(
        (word) =>
          typed.length <= word.length && [...typed].every((letter) => word.includes(letter)) && isSlipFor(typed, word),
      ) ?? typed,
  );

/** "Throw the spike away" becomes "throw away the spike". */
export const withParticlesJoined = (text: string) =>
  text.replace(
    /\b(?:(throw|blow|clear|tidy)( \S+(?: \S+){0,5}?) (away|out)|(rip|back|toss)( \S+(?: \S+){0,4}?) (out)|(roll|put|take|change)( \S+(?: \S+){0,4}?) (back)(?! (?:on|in|into|under)\b)|(tear|take)( \S+(?: \S+){0,3}?) (down)|(clean)( \S+(?: \S+){0,3}?) (up)|(start)( (?:it|the(?: \S+){1,2}?)) (over|fresh))\b/gi,
    (...found: (string | undefined)[]) => {
      const [verb, object, particle] = found.slice(1, -2).filter(Boolean);
      return /^ (?:away|out|back|down|up)\b/.test(object ?? '') ? (found[0] ?? '') : `${verb} ${particle}${object}`;
    },
  );
