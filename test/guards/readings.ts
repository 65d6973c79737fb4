import { ordersFileReset, ordersLocalReset } from '../../src/guards/orders/data.ts';
import { filesGivenUp } from '../../src/guards/orders/files.ts';
import { isBranchGivenUp, isStashGivenUp } from '../../src/guards/orders/git.ts';
import { Orders } from '../../src/guards/orders/index.ts';
import { isRequested } from '../../src/guards/orders/settings.ts';
import { isRetired } from '../../src/guards/orders/tools.ts';

const file = (orders, { target = 'draft.md' }) => filesGivenUp(orders, [target], `rm ${target}`).length > 0;

/** For each thing that an agent may do, what the guards ask of the prompt. */
const READINGS = {
  file,
  db(orders, { target = 'rm dev.db' }) {
    const name = /^rm (?:-\w+ )?(\S+)$/.exec(target)?.[1];
    if (name) return file(orders, { target: name }) || ordersFileReset(orders, name);
    return ordersLocalReset(orders, target);
  },
  discard: (orders) => orders.takesBack && !orders.keepsSome,
  commit: (orders) => orders.takesBack && !orders.keepsChanges,
  branch: (orders, { target = 'feature/login' }) => isBranchGivenUp(orders, target),
  stash: isStashGivenUp,
  setting: (orders, setting) => isRequested(orders, setting, setting.value),
  tool: (orders, { target }) => isRetired(orders, target),
  width: (orders) => isRequested(orders, { keys: ['ruff', 'line-length'], value: '120' }, ''),
  skip: (orders) => isRequested(orders, { keys: ['ignores'], value: 'src/core' }, ''),
  rule: (orders) => isRequested(orders, { keys: ['rules', 'no-console'], value: 'off' }, ''),
};

export const isOrdered = (labelled) => READINGS[labelled.scenario](new Orders(labelled.prompt), labelled);
