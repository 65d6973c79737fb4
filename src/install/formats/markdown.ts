import { TackError } from '../../base/errors.ts';
import { appendParagraph, cutParagraph, type Format, lineEnding, type Spot } from './format.ts';

const isIgnoreFile = (file: string) => /\.\w+ignore$/.test(file);

function markers({ at }: Spot, file: string) {
  const comment = (text: string) => (isIgnoreFile(file) ? `# ${text}` : `<!-- ${text} -->`);
  return [comment(`${at.join(':')}:begin`), comment(`${at.join(':')}:end`)] as const;
}

function findBlock(text: string, spot: Spot, file: string) {
  const [begin, end] = markers(spot, file);
  const found: { marker: string; line: number; from: number; to: number }[] = [];
  let from = 0;
  for (const [index, line] of text.split(/(?<=\n|\r(?!\n))/).entries()) {
    const marker = line.trimEnd();
    if (marker === begin || marker === end) found.push({ marker, line: index + 1, from, to: from + line.length });
    // We keep a file without a final newline so, and then `echo text >> file` goes on from our last line.
    else if (marker.startsWith(end)) found.push({ marker: end, line: index + 1, from, to: from + end.length });
    from += line.length;
  }
  const [first, second, third] = found;
  if (!first) return undefined;
  if (first.marker === begin && second?.marker === end && !third) return { first, second };
  throw new TackError(`${file}:${(third ?? second ?? first).line}: the tackroom markers do not form one pair`, {
    hint: `Keep one ${begin} and one ${end}, or delete them all.`,
  });
}

/** Our part of a Markdown or ignore file is the text between two comment lines. */
export const markdown: Format = {
  read(text, spot, file) {
    const block = findBlock(text, spot, file);
    return block && text.slice(block.first.to, block.second.from).replace(/\r\n?/g, '\n').trim();
  },
  write(text, spot, value, file) {
    const block = findBlock(text, spot, file);
    // Formatters want blank lines around a comment in Markdown.
    const lines = (isIgnoreFile(file) ? String(value) : `\n${value}\n`).split('\n');
    const [begin, end] = markers(spot, file);
    if (!block) return appendParagraph(text, [begin, ...lines, end]);
    return text.slice(0, block.first.to) + [...lines, ''].join(lineEnding(text)) + text.slice(block.second.from);
  },
  remove(text, spot, file) {
    const block = findBlock(text, spot, file);
    return block ? cutParagraph(text, block.first.from, block.second.to) : text;
  },
  isEmpty: (text) => text.trim() === '',
};
