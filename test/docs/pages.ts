import fs from 'node:fs';
import path from 'node:path';
import MarkdownIt from 'markdown-it';
import { REPO } from '../support/index.ts';

const markdownIn = (folder: string) =>
  fs
    .readdirSync(path.join(REPO, folder))
    .filter((name) => name.endsWith('.md'))
    .map((name) => path.join(folder, name));

export const pages = [...markdownIn('.'), ...markdownIn('docs')].map((name) => {
  const tokens = new MarkdownIt().parse(fs.readFileSync(path.join(REPO, name), 'utf8'), {});
  const inline = tokens.flatMap(({ children }) => children ?? []);
  const headings = tokens.flatMap(({ type }, i) => (type === 'heading_open' ? tokens[i + 1].content : []));
  return {
    name,
    blocks: (language: string) => tokens.flatMap(({ info, content }) => (info === language ? content : [])),
    code: inline.flatMap(({ type, content }) => (type === 'code_inline' ? content : [])),
    links: inline.flatMap((token) => token.attrGet('href') ?? token.attrGet('src') ?? []).map(decodeURI),
    // As GitHub makes them.
    anchors: headings.map((heading) =>
      heading
        .toLowerCase()
        .replace(/[^\p{L}\p{N} _-]/gu, '')
        .replaceAll(' ', '-'),
    ),
  };
});

/** The command lines of a page's shell blocks, without their comments. */
export const shellLines = (page): string[] =>
  page
    .blocks('sh')
    .flatMap((block) => block.replace(/ *\\\n */g, ' ').split('\n'))
    .map((line) => line.replace(/(?:^|\s+)# .*/, '').trim())
    .filter(Boolean);
