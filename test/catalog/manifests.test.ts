import { expect, test } from 'vitest';
import { sandbox } from '../support/index.ts';

test('a requirements.txt in UTF-16, as PowerShell writes it, names its stacks', () => {
  const box = sandbox({ files: { 'requirements.txt': Buffer.from('\ufefffastapi==0.110\r\n', 'utf16le') } });
  expect(box.tack(['plan', '--target', 'claude']).stdout).toMatch(/^Stack .*fastapi/m);
});
