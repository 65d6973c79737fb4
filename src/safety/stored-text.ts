import { looksRandom, redact } from './secrets.ts';

const HIDDEN = '[redacted generic]';
const VALUE = String.raw`(?!["']?[$<[-])("[^"\n]{1,200}"|'[^'\n]{1,200}'|[^\s"';|&]{1,200})`;
const after = (needles: string, lead: string, flags = 'g') => ({ needles: needles.split('|'), lead, flags });
const option = (programs: string, flag: string, needles = programs) =>
  after(needles, String.raw`\b(?:${programs})\b[^\n;|&]{0,200}?\s${flag}`);

/** Places where any value is a password, however weak. A pattern is compiled only for a text with one of its needles. */
const PASSWORDS = [
  option(String.raw`mysql\w{0,6}|mariadb|7z`, '-p', 'mysql|mariadb|7z'),
  option('login|mongo|mongosh|mongodump|mongorestore', '-p '),
  after('sshpass', String.raw`\bsshpass -p ?`),
  option('redis-cli', '(?:-a|--pass) '),
  option('sqlcmd|unzip|zip', '-P ?'),
  option('curl|http', String.raw`(?:-u|--user|-a|--auth)[ =]?["']?[\w.@-]{0,100}:`),
  option('secret set', '(?:-b|--body)[ =]'),
  after('_pass=|_pw=|pass:', '[A-Z]_(?:PASS|PW)=|-pass(?:in|out)? pass:'),
  after('password is|passphrase is|密码', '\\bpass(?:word|phrase) is:? (?=[a-z]{0,50}[\\d!@#])|密码[是为：]', 'gi'),
];

/** Where a hash would otherwise be taken for harmless. */
const CALLED_SECRET = /(?:(?:key|token|secret|session|sid|auth|sig|signature)(?:_?id)?\W{1,4}(?:is\W{1,3})?|:\/\/)$/i;
const TOKEN = /(?:(?<![\w+/-])|(?<=:\/\/)(?=[\w-]{16,200}@))[\w+-][\w+/-]{15,499}(?![\w+/-])/g;

const isWordy = (token: string) =>
  token.replace(/[A-Za-z][a-z]{2,}|(?<![a-z])[A-Z]{3,}(?=[_/-]|$)|[_/-]/g, '').length < token.length * 0.27;

/** For output that is kept and also used: `redact`, and passwords given to programs. Random words stay. */
export function redactOutput(text: string): string {
  const lowerCase = text.toLowerCase();
  return PASSWORDS.filter(({ needles }) => needles.some((needle) => lowerCase.includes(needle))).reduce(
    (rest, { lead, flags }) => rest.replace(new RegExp(`(${lead})${VALUE}`, flags), `$1${HIDDEN}`),
    redact(text),
  );
}

/** A copy of JSON data with each text redacted. A value is judged together with its key, as in `"token": "..."`. */
export function redactValues<T>(data: T): T {
  return JSON.parse(JSON.stringify(data), (key, value: unknown) => {
    if (typeof value !== 'string') return value;
    const name = `${key.replace(/\W/g, '_').slice(-30)}=`;
    const hidden = redactOutput(name + value);
    return hidden.startsWith(name) ? hidden.slice(name.length) : redactOutput(value);
  });
}

/**
 * For what is kept of a conversation, where hiding too much costs little: `redactOutput`, and also keys that nothing
 * names. Commit hashes, UUIDs and paths stay.
 */
export function redactForStorage(text: string): string {
  const known = redactOutput(text);
  return known.replace(TOKEN, (token, at: number) => {
    const isNamed = CALLED_SECRET.test(known.slice(Math.max(0, at - 24), at));
    const isFile = /^\.[a-z]{1,5}\b/.test(known.slice(at + token.length, at + token.length + 7));
    const isMixed = token.length >= 20 && /[a-z]/.test(token) && (token.match(/[A-Z]/g)?.length ?? 0) > 3;
    return (isNamed || (isMixed && !isFile)) && looksRandom(token) && !isWordy(token) ? HIDDEN : token;
  });
}
