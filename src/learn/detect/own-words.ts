const MAX_SENTENCE = 220;
/** Past this, a prompt is a document, and only how it opens and closes is taken to be the user talking. */
const DOCUMENT = { lines: 8, chars: 1200 };

const NAMES_A_SOURCE =
  /\b(?:here(?:['’]s| is| are)|below|following|past(?:e|ed|ing)|says?|said|wrote|writes|reads|output|logs?|errors?|e-?mail|message|comments?|review(?:er)?|ticket|issue|readme|docs?|article|post|guide|snippet|excerpt|translate|summari[sz]e|proofread|rewrite|text|fwd|from)\b|如下|以下|下面|这段|原文|报错|日志|输出|翻译|总结|说|写[着道的]|评论|文档|邮件/i;
const OWN_LIST =
  /\b(?:rules?|conventions?|preferences?|from now on|going forward|remember|things|notes?)\b|规[则矩范]|约定|以后|记住|要求/i;
const FOREIGN =
  /\b(?:their|his|her|other|another|says?|said|wrote|past(?:e|ed|ing)|translate|summari[sz]e)\b|他们|别的|翻译|总结/i;
const MACHINE_LINE =
  /^\s*(?:>|\$ |#|\/\/|\/\*|\* @|\||@@|[+-]{3} |at \S+ \(|File "|\[[\w:. -]+\]|\d{4}-\d\d-\d\d|\d\d:\d\d|\S+:\d+|(?:npm|yarn|pnpm) (?:ERR|WARN|error|warn)|(?:error|warning|warn|hint|info|fatal|help|deprecat\w+|\w+(?:Error|Warning))\b\S*:)|^(?: {4}|\t)|[{};]\s*$/i;
/** Single quotes count only around several words, since they are apostrophes too. */
const QUOTATION =
  /"[^"\n]{18,}"|“[^”]{8,}”|「[^」]{6,}」|『[^』]{6,}』|"[^"\n]*[\u4e00-\u9fff]{4}[^"\n]*"|(?<!\w)'[^'\n]{18,}'(?!\w)/g;
/** A short sentence that only completes the one before it, as in "Don't use yarn. Use pnpm." */
const AFTERTHOUGHT = [
  String.raw`(?:ever|always|never|no exceptions|(?:use|not) \S+(?: instead)?)[.!]*(?:$|(?<=[.!])\s)`,
  `(?:please )?(?:don['’]?t|never|stop|always) (?:ever )?do(?:ing)? (?:that|this|it)`,
  String.raw`(?:please )?(?:keep (?:that|this) in mind|remember (?:that|this)\W*(?:$|for))`,
  `(?:that|this) (?:goes|applies) |that['’]?s (?:the|our|a) (?:rule|convention)`,
].join('|');
const SENTENCE_END = new RegExp(
  String.raw`(?<=[。！？])|(?<=[\w\u4e00-\u9fff][.!?])(?=[\u4e00-\u9fff])|(?<=\S[.!?])(?<!\b(?:e\.g|i\.e|etc|vs)\.)\s+(?!\s|(?<![?]\s+)(?:${AFTERTHOUGHT}))`,
  'i',
);
export const QUOTED = '\ufffc';

/** The sentences of a prompt that the user typed, without code, quotations, logs and whatever else was pasted in. */
export function ownSentences(prompt: string): string[] {
  if (/^\s*(?:\/[\w:-]+(?:\s|$)|<[\w-]+[ >])/.test(prompt)) return [];
  const text = prompt
    .replaceAll('\r\n', '\n')
    .replace(/(```|~~~|""")[\s\S]*?(?:\1|$)/g, `\n${QUOTED}\n`)
    .replace(/<([\w-]+)[^>\n]*>[\s\S]*?<\/\1>|\n-{3,}\n[\s\S]*?(?:\n-{3,}(?=\n|$)|$)/g, `\n${QUOTED}\n`)
    .replace(QUOTATION, QUOTED);
  let lines = text.split('\n').filter((line) => line.trim());
  const opening = lines.findIndex((line, i) => introducesPaste(line) && lines[i + 1]?.trim() !== QUOTED);
  if (opening >= 0) lines = lines.slice(0, opening + 1);
  else if (lines.length > DOCUMENT.lines || text.length > DOCUMENT.chars) {
    const isOwnList = OWN_LIST.test(lines[0] ?? '') && /[:：]\s*$/.test(lines[0] ?? '');
    if (!isOwnList) lines = lines.filter((_, i) => i === 0 || i === lines.length - 1);
  }
  return lines
    .filter((line) => !MACHINE_LINE.test(line))
    .flatMap((line) => line.replace(/^\s*(?:[-*•]|\d+[.)、])\s*/, '').split(SENTENCE_END))
    .map((sentence) => sentence.trim())
    .filter((sentence) => sentence.length > 3 && sentence.length <= MAX_SENTENCE);
}

function introducesPaste(line: string): boolean {
  const last = line.split(/[.!?]\s|[。！？]/).at(-1) ?? '';
  if (!/[:：]\s*$/.test(line)) return /\b(?:pasted?|pasting|copied)\b.*\b(?:below|here|from)\b|粘贴|贴一下/i.test(line);
  return (
    FOREIGN.test(last) ||
    !OWN_LIST.test(last) ||
    (NAMES_A_SOURCE.test(last.replace(/from now on|here (?:is|are)|以下|如下/gi, '')) &&
      !/\b(?:my|our)\b|我/i.test(last))
  );
}
