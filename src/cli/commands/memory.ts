import { tackCommand } from '../command.ts';
import { doctor, importCommand, init } from '../memory/care.ts';
import { graph, list, read, search } from '../memory/read.ts';
import { forget, handoff, promote, save, update } from '../memory/write.ts';

const memory = tackCommand('memory', {
  group: 'Memory',
  summary: 'Save and find what every agent in this project should know',
  example: 'tack memory search why did we drop redis',
});

for (const command of [
  save,
  handoff,
  search,
  read,
  list,
  update,
  promote,
  forget,
  graph,
  importCommand,
  doctor,
  init,
]) {
  memory.addCommand(command, { isDefault: command === list });
}

export default memory;
