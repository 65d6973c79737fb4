// The values in a user's settings that are to be hidden wherever they turn up. A weak password counts too, since only that
// exact text is looked for.
import { looksRandom } from '../../safety/secrets.ts';
import { credentialsIn, NOT_REAL, settingOn } from './values.ts';

const MAX_NAMES = 2000;
const MAX_VALUES = 200;
/** A name and its value, in any of the usual formats: `KEY=a`, `"key": "a"`, `<key>a</key>` and `password a`. */
const NAMED =
  /(pass(?:word|wd|phrase)?|pwd?|secret|token|key(?:[_-](?:base|data))?|auth|salt|credentials?)(?:["']?[ \t]{0,40}(?:=>|[:=>]|" value=)[ \t]{0,8}|(?<=password) )(?="([^"\n]{8,500})"|'([^'\n]{8,500})'|([^\s"'<][^\r\n"'<]{7,500}))/gi;
/** In an address, and the last field of a `.pgpass` line. */
const PLACED = /:\/\/[^\s:/@]{0,100}:([^\s/@]{8,200})@|^(?:[^\s:=]{1,200}:){4}(\S{8,200})$/gm;
/** Caches, buckets and tables have keys too. */
const NO_SECRET =
  /public|publishable|anon_|^(?:old)?pwd=|(?:site|cache|bucket|object|storage|partition|sort|routing|project|idempotency)[_.-]?key/i;
const REFERENCE = /^(?:[$%<{[(~]|\.{0,2}\/|\w+:\/\/|[\w.]+[([]|(?:process|os|env|var)\.)|\$[{(]/;

/** No single word, and no stand-in for a password. */
function isChosen(value: string, word: string): boolean {
  if (REFERENCE.test(value) || value.length < 8) return false;
  if (looksRandom(value)) return true;
  const isMixed = /[a-z]/i.test(value) && /[\d!@#%^&*]/.test(value);
  if (/^(?:key|auth)/i.test(word) && value.length < 16) return false;
  return (isMixed || (/^p/i.test(word) && /^[a-z -]{14,}$/i.test(value))) && !NOT_REAL.test(value);
}

/** Without quotes, a value may end at a comment, a space, or the next part of a connection string. */
const readings = (bare: string) => [/\s+#.*|\s+$/, /\s.*/, /[\s;&,].*/].map((end) => bare.replace(end, ''));

export function keptValuesIn(text: string): { name?: string; value: string }[] {
  const named = [...text.matchAll(NAMED)]
    .slice(0, MAX_NAMES)
    .flatMap(([, word = '', double, single, bare]) =>
      (bare ? readings(bare) : [double ?? single ?? '']).filter((value) => isChosen(value, word)),
    );
  const placed = [...text.matchAll(PLACED)]
    .map(([, inUrl, last]) => inUrl ?? last ?? '')
    .filter((value) => isChosen(value, 'password'));
  return [...new Set([...credentialsIn(text), ...named, ...placed])].slice(0, MAX_VALUES).flatMap((value) => {
    const at = text.indexOf(value);
    const before = text.slice(text.lastIndexOf('\n', at) + 1, at);
    const isSecret = value.length >= 8 && !NO_SECRET.test(before.slice(-60)) && !value.startsWith('pk_');
    return isSecret ? { name: settingOn(before)[0], value } : [];
  });
}
