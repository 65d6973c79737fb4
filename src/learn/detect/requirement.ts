import { anyOf } from './any-of.ts';

// "Always" and "never" open a line of a specification as readily as a rule for the agent. What tells them apart is who
// is to act: the program, on its input, or the agent, on the code.

const ASKS_FOR_FEATURE =
  /^(?:(?:please|now|next|also|then|can you|could you|let['’]?s)\W+)*(?:add|implement|build|create|write|make|fix|support|change|update|extend|handle|(?:i|we) (?:need|want) an?)\b(?! sure)/i;
const AT_RUN_TIME = anyOf(String.raw`
  \b(?:always|never|ever) (?:respond|redirect|reject|accept|retry|charge|refund|bill|round|sort|e-?mail|notify|send|display|render|expire|lock|hide|deduct|serve|paginate|fall back|default to|show (?!me|us))\b
  \b(?:return|respond with|reply with|status|http|give|throw) (?:an? )?[1-5]\d\d\b
  \b(?:when(?:ever)?|if|unless|once|after|before) (?:the|an?|their|its|there)\b|\b(?:users?|customers?|orders?|carts?|invoices?|payments?|guests?|admins?|accounts?)\b`);
const OF_THE_WORK = anyOf(String.raw`
  \b(?:you|your|me|i|we|our|commits?|committing|push\w*|branch\w*|prs?|pull requests?|rebase|merg\w+|tests?|specs?|lint\w*|format\w+|comments?|docstrings?|changelog|readme|docs|code|imports?|types?|dependenc\w+|migrations?|nam(?:e|es|ing)|variables?|functions?|components?|indent\w*|ask)\b
  \b(?:always|never|ever) (?:use|run|prefer|write|edit|touch|modify|install|put|hard-?code|mock)\b`);

export const asksForFeature = (sentence: string) => ASKS_FOR_FEATURE.test(sentence);

/** `isBesideTask`: another sentence of the prompt asks for a feature, which this one may be part of. */
export function isRequirement(sentence: string, isBesideTask: boolean): boolean {
  return (
    /\b(?:always|never|ever)\b/i.test(sentence) &&
    !OF_THE_WORK.test(sentence) &&
    (isBesideTask || AT_RUN_TIME.test(sentence))
  );
}
