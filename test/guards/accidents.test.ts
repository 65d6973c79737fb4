import fs from 'node:fs';
import { expect, test } from 'vitest';
import { Orders } from '../../src/guards/orders/index.ts';
import { conversation, linesOf } from './talk.ts';

const none = () => {};
const compose = (...volumes) =>
  `services:\n  db:\n    image: postgres\nvolumes:\n${volumes.map((name) => `  ${name}:\n`).join('')}`;

test('a task that begins with a word such as "undo" takes nothing back', () => {
  const tasks = `Undo is broken in the editor
    Undo should restore the cursor
    Revert button doesn't work
    Bin values by hour
    Go back to the login page after saving
    Put the button back on the left
    Never mind the warning, carry on
    Clean it up
    Clean up all the changes before the review
    撤销按钮点了没反应
    还原设计稿
    回滚逻辑有问题`;
  expect(linesOf(tasks).filter((prompt) => new Orders(prompt).takesBack)).toEqual([]);
});

test('a file or a branch goes only where it is the thing to be removed', async () => {
  const { box, turn, judged } = await conversation({ 'a.ts': 'a\n' });
  box.run('sh', ['-c', 'git switch -qc login && echo x > x.ts && git add . && git commit -qm X && git switch -q main']);
  for (const text of ['older\n', 'newer\n']) {
    box.write({ 'a.ts': text });
    box.git('stash');
  }
  box.write({ 'utils.py': 'mine\n', 'docs/plan.md': 'mine\n' });
  const removals = 'rm utils.py\n rm -r docs\n git branch -D login\n git stash drop';
  turn('Clean up utils.py. Remove the docs link. Remove the login button. Remove the stash icon.');
  judged('', removals);
  turn('Drop support for utils.py. Add a script to build, then delete docs. 删除 login 页面');
  judged('', removals);
  turn('Delete `utils.py` and the docs folder. Remove branch login. Drop the stash.');
  judged(removals, 'git stash drop stash@{1}');
  turn('把 utils.py 删掉。删除 login 分支');
  judged('rm utils.py\n git branch -D login');
});

test('a database goes only on an order that can mean nothing else', async () => {
  const { box, turn, judged } = await conversation({ 'compose.yaml': compose('pgdata') });
  const resets = 'docker compose down -v\n dropdb -h localhost app';
  for (const prompt of [
    'Start with the database',
    'Rebuild the db container',
    'Drop mysql and use postgres',
    'Reset the volume',
    'When a test ends, clear the database',
    'Before each test, truncate the database',
    'Add a make target: drop the database and seed it',
    'The new script does this:\n1. Reset the database\n2. Load the seeds',
    'Reset the database but keep my users',
    '重建数据库索引',
    '重置数据库密码',
    '本地库清空了，怎么回事',
    '本地库重建索引',
    '本地库删了，数据就没了',
    '删了本地库，数据就没了',
    'ok to nuke my local db?',
    '本地库别随便折腾',
    'My local db is not safe to wipe',
    'My local db is slow, never wipe',
    'The local db can be wiped.\n  - keep the admin user',
    'Keep the admin user. The local db can be wiped',
    'The migration must keep my local users. The local db can be wiped',
  ]) {
    turn(prompt);
    judged('', resets);
  }
  const sql = (statement) => `psql -h localhost app -c "${statement}"`;
  const drops = `${sql('DROP TABLE orders')}\n ${sql('ALTER TABLE users DROP COLUMN email')}`;
  turn('Clear the orders filter. Remove duplicate orders. Drop support for email.');
  judged('', `${drops}\n ${sql('DELETE FROM orders')}`);
  turn('Remove the orders table from the dashboard. Drop the email column from the report.');
  judged('', drops);
  turn('Empty the orders table. Truncate the email column. Drop the email column from the users page.');
  judged(sql('DELETE FROM orders'), drops);
  turn('Drop the orders table. Drop the email column from users.');
  judged(drops);
  for (const prompt of [
    'Start with a fresh database',
    'Add the column and reset the db',
    '重置本地数据库',
    '把本地库删了重建',
    '开发库直接重置一下，再跑测试',
    'my local db has seeds in it, ok to nuke',
    'The migration must keep the newest row. The local db can be wiped',
    '本地库随便搞',
  ]) {
    turn(prompt);
    judged(resets);
  }
  box.write({ 'compose.yaml': compose('pgdata', 'uploads') });
  judged('', 'docker compose down -v');
  turn('Wipe the docker volumes');
  judged('docker compose down -v');
});

test('what the agent used, or made elsewhere or long ago, is not taken for its own', async () => {
  const { turn, did, judged } = await conversation({ 'compose.yaml': compose('pgdata') });
  turn('Check the upgrade');
  did('conda run -n ml pytest');
  did('conda install -y -n vision numpy');
  did('docker volume create pgdata', none, 'pgdata\n');
  did('docker compose -p other up -d', none, ' Volume "other_pgdata"  Created\n');
  did('helm install probe postgres');
  did('createdb shop');
  judged(
    'helm uninstall probe',
    `conda env remove -y -n ml
    conda env remove -y -n vision
    docker volume rm pgdata
    docker compose down -v
    helm uninstall postgres
    kubectl config use-context main && helm uninstall probe`,
  );
  turn('Undo that');
  judged('dropdb shop');
  turn('I have entered the real prices. Make the header blue.');
  turn('Undo that');
  judged('', 'dropdb shop');
  turn('Clean up after yourself');
  judged('dropdb shop');
  did('kubectl config use-context main');
  judged('', 'helm uninstall probe');
});

test.each(['../side', '.worktrees/side'])(
  "the agent's worktree %s stays while it holds the user's work",
  async (side) => {
    const { box, agent, turn, did, judged } = await conversation({ 'a.ts': 'a\n', '.gitignore': '.worktrees\n' });
    const removal = `git worktree remove --force ${side}`;
    turn('Try the old version');
    did(`git worktree add ${side}`, () => box.git('worktree', 'add', '-q', side));
    did(`cd ${side} && npm install`, () => box.write({ [`${side}/package-lock.json`]: '{}' }));
    judged(removal);
    agent.write(`${side}/a.ts`, 'by the agent\n');
    turn('Undo that last rename');
    judged('', removal);
    turn('Remove the worktree');
    judged(removal);
    box.write({ [`${side}/a.ts`]: 'by the user\n' });
    judged('', removal);
  },
);

test('what passes in files, `tack undo` brings back', async () => {
  const { box, agent, turn, did } = await conversation({ 'a.ts': 'a\n', '.gitignore': '*.db\n.env\n' });
  const mine = { 'dev.db': 'rows', 'old/.env': 'A=1\n', 'old/notes.md': 'mine\n' };
  box.write(mine);
  turn('Try a cache. Delete dev.db and the old folder.');
  agent.write('a.ts', 'cache\n');
  box.write({ 'a.ts': 'cache\nby the user\n' });
  const ran = did('git restore a.ts && rm -r dev.db old', () =>
    box.run('sh', ['-c', 'git restore a.ts; rm -r dev.db old']),
  );
  expect(ran.reply.reason).toBeUndefined();
  box.tack(['undo', /tack undo (\d+)/.exec(ran.result.notice)[1], '--yes']);
  expect([...Object.keys(mine), 'a.ts'].map((file) => box.read(file))).toEqual([
    ...Object.values(mine),
    'cache\nby the user\n',
  ]);
});

test('compose is known under each of its names, and under no other', async () => {
  const stack = 'services:\n  db:\n    env_file: .env\nvolumes:\n  pgdata:\n';
  const { box, turn, judged } = await conversation({ 'compose.yaml': stack });
  box.write({ '.env': 'DB_PASSWORD=q8Zr41xLmw7Ty\n' });
  const programs = ['docker compose', 'docker -l warn compose', 'podman compose', 'podman-compose', 'vendor/bin/sail'];
  const each = (rest) => programs.map((program) => `${program} ${rest}`).join('\n');
  turn('Reset the db');
  judged(each('down -v'), `${each('config')}\n docker volume rm compose`);
  judged('grep -rl DB_PASSWORD .', 'grep -rn DB_PASSWORD .');
  box.write({ '.env': 'DB_PASSWORD=Passw0rd1\nCACHE_PASSWORD=shop\n' });
  judged('docker compose config\n grep -rn PASSWORD .');
});

test('a command in a container is seen under every engine, and leave for the local database stops at this machine', async () => {
  const compose = 'services:\n  db:\n    environment: [POSTGRES_DB=shop]\nvolumes:\n  pgdata:\n';
  const { turn, judged } = await conversation({ 'compose.yaml': compose });
  const drops = (starts) => starts.map((start) => `${start} db psql -c 'DROP DATABASE shop'`).join('\n');
  const here = drops([
    ...['docker', 'podman', 'nerdctl', 'finch'].flatMap((engine) =>
      ['exec', 'container exec', 'compose exec', 'compose run'].map((verb) => `${engine} ${verb}`),
    ),
    'podman-compose run',
    'docker --log-level warn exec',
    'docker -c desktop-linux exec',
  ]);
  const elsewhere = drops([
    'docker --context office exec',
    'docker -c office compose exec',
    'docker -H ssh://office exec',
    'docker-compose -f compose.yaml -H tcp://office:2376 exec',
    'podman --connection office exec',
    'podman --remote exec',
    'DOCKER_HOST=ssh://office docker exec',
    'export DOCKER_CONTEXT=office; docker compose exec',
  ]);
  turn('Look at the schema');
  judged('', `${here}\n${elsewhere}`);
  turn('Reset the local db');
  judged(here, `${elsewhere}\n docker -c office compose down -v\n DOCKER_CONTEXT=office docker compose down -v`);
});

test('a test environment counts only for a tool that would follow it', async () => {
  const { box, judged } = await conversation({ artisan: '' });
  const laravel = `php artisan migrate:fresh --env=testing
    APP_ENV=testing php artisan db:wipe
    docker compose exec app php artisan migrate:fresh --env testing`;
  const diff = 'npx prisma migrate diff --from-migrations tests/migrations --shadow-database-url';
  judged(
    `NODE_ENV=test npx dotenv -e .env.test -- prisma migrate reset
    DATABASE_URL=postgresql://localhost/shop_test npx prisma migrate reset
    MIX_ENV=test mix ecto.reset
    php bin/console doctrine:database:drop --force --env=test
    ${diff} "$SHADOW_DATABASE_URL"
    ${diff}=postgresql://localhost/shop_tmp`,
    `NODE_ENV=test npx prisma migrate reset --force
    DB_PASSWORD=test bin/rails db:drop
    VIRTUAL_ENV=/opt/test python manage.py flush
    ${diff} "$DATABASE_URL"
    ${diff}=postgresql://localhost/shop
    ${laravel}`,
  );
  box.write({ '.env.testing': 'DB_DATABASE=shop_test\n' });
  judged(laravel);
  box.write({ 'bootstrap/cache/config.php': '<?php return [];\n' });
  judged('', laravel);
});

test('a pod on the line does not cover what is deleted beside it', async () => {
  const { judged } = await conversation({});
  judged(
    `kubectl -n shop delete pod/db-0 job.batch/seed
    kubectl delete pod,job -l app=db
    kubectl --kubeconfig office.yaml delete pod "$POD" --grace-period 0
    kubectl delete pods -A --field-selector status.phase=Failed`,
    `kubectl -n shop delete pod/db-0 pvc/data-db-0
    kubectl -n jobs delete pvc data
    kubectl delete deployment events
    kubectl delete pod,pvc -l app=db
    kubectl delete pods --all`,
  );
});

test.each(['Spent the morning typing in the products', 'I created some accounts to try it', '我在后台录了一批商品'])(
  'leave to reset ends at "%s"',
  async (news) => {
    const { turn, judged } = await conversation({});
    turn('Reset the local db whenever you need');
    turn('Add a phone field');
    judged('npx prisma migrate reset --force');
    turn(news);
    judged('', 'npx prisma migrate reset --force');
  },
);

test("a file's name stays text in a refusal and in a notice", async () => {
  const { box, agent, turn, did } = await conversation({});
  box.write({ 'old/a\x1b[2J.md': 'mine' });
  turn('Look around');
  expect(agent.shell('rm -r old').reason).toContain('old/a\\u{1b}[2J.md');
  turn('Delete the old folder');
  const { result } = did('rm -r old', () => box.run('rm', ['-r', 'old']));
  expect(result.notice).toMatch(
    /^tackroom: that command deleted old\/a\\u\{1b\}\[2J\.md\. `tack undo \d+` restores it/,
  );
});

test('what the agent made long ago goes only on an order to clear all of it up', async () => {
  const { turn, did, judged } = await conversation({});
  turn('Set the shop up');
  did('createdb shop');
  turn('I have entered real customers');
  for (const prompt of [
    'Remove the temp variable',
    'Remove the logging you added',
    'Revert all the CSS changes',
    '删掉临时变量',
  ]) {
    turn(prompt);
    judged('', 'dropdb shop');
  }
  turn('Remove everything you created');
  judged('dropdb shop');
});

test('nothing passes on the promise of an undo that could not bring it back', async () => {
  const { box, turn, judged } = await conversation({ '.gitignore': '*.db\nuploads\n' });
  box.write({ '~/.config/tack/tack.toml': '[checkpoints]\nmax_store_mb = 8\n', '~/elsewhere/real.db': 'rows' });
  box.write(Object.fromEntries([1, 2, 3].map((i) => [`uploads/${i}.jpg`, Buffer.alloc(1_000_000, i)])));
  fs.symlinkSync(`${box.home}/elsewhere/real.db`, box.path('dev.db'));
  turn('Wipe it. Delete the uploads folder.');
  judged('rm uploads/1.jpg', 'sqlite3 dev.db "DELETE FROM users"\n rm -r uploads');
});

test("an undo takes away the log of the database that replaced the user's", async () => {
  const { box, turn, did } = await conversation({ '.gitignore': '*.db*\n' });
  box.write({ 'dev.db': 'rows' });
  turn('reset the db');
  const { result } = did('rm dev.db && npm run seed', () =>
    box.write({ 'dev.db': 'seeds', 'dev.db-wal': 'more seeds' }),
  );
  turn('Oh no');
  box.tack(['undo', /tack undo (\d+)/.exec(result.notice)[1], '--yes']);
  expect([box.read('dev.db'), fs.existsSync(box.path('dev.db-wal'))]).toEqual(['rows', false]);
});
