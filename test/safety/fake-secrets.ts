import { createHash } from 'node:crypto';

const UPPER = 'ABCDEFGHIJKLMNOPQRSTUVWXYZ';
const DIGITS = '0123456789';
const MIXED = UPPER + UPPER.toLowerCase() + DIGITS;

const MAKERS = {
  anthropic: (pick) => `sk-ant-api03-${pick(93)}AA`,
  openai: (pick) => `sk-proj-${pick(120)}`,
  github: (pick) => `ghp_${pick(36)}`,
  gitlab: (pick) => `glpat-${pick(20)}`,
  aws: (pick) => `AKIA${pick(16, `${UPPER}234567`)}`,
  'aws-secret': (pick) => pick(40),
  slack: (pick) => `xoxb-${pick(12, DIGITS)}-${pick(13, DIGITS)}-${pick(24)}`,
  google: (pick) => `AIza${pick(35)}`,
  stripe: (pick) => `sk_live_${pick(32)}`,
  npm: (pick) => `npm_${pick(36)}`,
  huggingface: (pick) => `hf_${pick(34)}`,
  jwt: (pick) => `eyJ${pick(30)}.eyJ${pick(60)}.${pick(43)}`,
  generic: (pick) => pick(32),
  'private-key': (pick) => ['BEGIN', 'END'].map((edge) => `-----${edge} PRIVATE KEY-----`).join(`\n${pick(128)}\n`),
};

export const SECRET_KINDS = Object.keys(MAKERS);

/** A well-formed key that was never issued. Made at test time so that none is committed; a seed gives one key. */
export function fakeSecret(kind: string, seed = 0): string {
  if (!MAKERS[kind]) throw new Error(`No fake secret of kind ${kind}`);
  const pick = (length: number, alphabet = MIXED) => {
    const bytes = createHash('shake256', { outputLength: length }).update(`${kind}/${seed}/${length}`).digest();
    return [...bytes].map((byte) => alphabet[byte % alphabet.length]).join('');
  };
  return MAKERS[kind](pick);
}

/** Fills each `{{secret:kind}}`. `{{secret:kind:2}}` is another key of that kind. */
export function withFakeSecrets(text: string, seed = 0): string {
  return text.replace(/\{\{secret:([\w-]+)(?::(\d+))?\}\}/g, (_, kind, n = seed) => fakeSecret(kind, n));
}
