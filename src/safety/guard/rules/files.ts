import type { Rule } from '../types.ts';

export const FILE_RULES: Rule[] = [
  {
    id: 'files.delete-unsaved',
    harm: 'delete work that git cannot give back',
    safer:
      'Move it aside, commit or stash it if git does not ignore it, or delete only what is committed or generated.',
    stops: ['rm -rf src', 'rm src/untracked.ts', "find . -name '*.ts' -delete", 'rm .env'],
    passes: ['rm -rf dist node_modules', 'rm src/legacy.ts', "find . -name '*.pyc' -delete"],
  },
  {
    id: 'files.delete-repository',
    harm: 'delete the repository, with every commit, branch and stash that was never pushed',
    safer: 'Delete only the folders that you mean, or make a fresh clone next to this one.',
    stops: ['rm -rf .git', 'rm -rf "$PWD"'],
    passes: ['rm -f .git/index.lock'],
  },
  {
    id: 'files.delete-outside',
    harm: 'delete files outside the project, or files that cannot be checked from here',
    safer: 'Name the exact path and move it to a temporary folder, or leave the deletion to the user.',
    stops: ['rm -rf ~/Documents', 'rm -rf "$UNSET"/*', "ssh web 'rm -rf /srv/shop'"],
    passes: ['rm -rf /tmp/build-1', 'rm -rf ~/.cache/pip', 'docker run --rm alpine rm -rf /etc'],
  },
  {
    id: 'files.overwrite',
    harm: 'replace content that is saved nowhere else',
    safer: 'Append with `>>`, change the file with an edit tool, or copy it first.',
    stops: ['echo x > ~/.bashrc', ': > src/index.ts', 'cp docs/faq.md src/untracked.ts'],
    passes: ['echo x >> ~/.bashrc', 'echo x > docs/faq.md', 'npm test > out.log'],
  },
  {
    id: 'files.unpack',
    harm: 'write over content that is saved nowhere else',
    safer: 'Unpack or generate into a new folder and copy what you need, or commit or stash first (`git stash -u`).',
    stops: ['git archive HEAD~1 | tar x', 'npx degit acme/starter . --force', 'rails new . --force'],
    passes: [
      'tar xzf vendor.tgz -C /tmp/vendor',
      'npx degit acme/starter demo --force',
      'npx shadcn add card --overwrite',
    ],
  },
  {
    id: 'shell.extra',
    harm: 'run what `GATEGUARD_BASH_EXTRA_DESTRUCTIVE` marks as destructive',
    safer: 'Find another way, or leave it to the user.',
    stops: ['deploy --prod'],
    passes: ['deploy --staging'],
  },
  {
    id: 'shell.too-large',
    harm: 'run a command that is too large to check',
    safer: 'Split it into smaller commands.',
    stops: [`echo ${'{a,b}'.repeat(17)}`],
    passes: ['echo {1..100000}'],
  },
];
