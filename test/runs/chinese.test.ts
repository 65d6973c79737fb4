import { expect, test } from 'vitest';
import { runBox, task } from './support.ts';

test('a run works, and is merged, with spaces and Chinese in every name', () => {
  const files = { '源 码/旧.txt': '一\n', '.gitignore': '本地 配置\n', '.worktreeinclude': '本地 配置\r\n' };
  const box = runBox({ home: '张 三', project: '我的 项目', files });
  box.write({ '本地 配置': '甲' });
  box.git('checkout', '-qb', '功能/发票');
  box.commit();
  const steps = [{ write: '源 码/旧.txt', content: '二\n' }, { shell: "cp '本地 配置' '源 码/新 文件.txt'" }];
  const { id } = box.json(['run', task(steps, '修复发票导出'), '--wait']);
  expect(box.tack(['runs']).stdout).toContain('修复发票导出');
  expect(box.tack(['runs', 'diff', id]).stdout).toContain('源 码/新 文件.txt');
  expect(box.json(['runs', 'merge', id]).merges).toMatchObject([{ state: 'merged', into: '功能/发票' }]);
  expect([box.read('源 码/旧.txt'), box.read('源 码/新 文件.txt')]).toEqual(['二\n', '甲']);
});
