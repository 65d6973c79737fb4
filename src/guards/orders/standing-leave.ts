import type { HookContext } from '../../hooks/hook.ts';
import { ordersLocalReset } from './data.ts';
import { Orders } from './index.ts';
import { words } from './words.ts';

const STANDING = words(
  `(?:fine|ok(?:ay)?|safe|free) to|(?:you|u) (?:can|may|need)|whenever|any ?time|can (?:go|be)|do ?n'?o?t (?:care|need|mind)|disposable|throwaway|expendable|matter`,
  '随便|可以|无所谓|不要了|不重要|不[用需]要?保?留',
);
/** After this, the database may hold more than it did when the user gave it up. */
const REVOKES = new RegExp(
  [
    String.raw`\b(?:import|restor|dump|snapshot|load(?:ed)?\b|copied|(?:real|prod\w*) data)|导入|恢复`,
    String.raw`\b(?:enter(?:ed|ing)|(?:typ|key|fill)(?:ed|ing) (?:in|out)\b|by hand|manually|demo\b)|录[入了好]|手[工动]|填[了好完]|造[了好]|演示`,
    String.raw`\b(?:added|created|inserted|made|put in|set up|built up|labell?(?:ed|ing))\b.{0,40}\b(?:data|rows|records|entries|accounts|users|content)\b`,
    String.raw`(?:\b(?:keep|not|never|dont|stop)|n['’]t)\b.{0,40}\b(?:db|database|data|wip|reset)|(?:别|不要|保留).{0,10}(?:库|数据)`,
  ].join('|'),
  'i',
);

/** Leave such as "fine to wipe my local db" lasts until the user says something that may end it. */
export function hasLeaveToReset({ history }: HookContext, target: string): boolean {
  for (const { text = '', agent } of history({ kinds: ['prompt'], limit: 30 }).toReversed()) {
    if (REVOKES.test(text)) return false;
    if (!agent && STANDING.test(text) && ordersLocalReset(new Orders(text), target)) return true;
  }
  return false;
}
