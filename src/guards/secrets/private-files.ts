// Where a user keeps credentials: the usual places of the home folder, and the settings that a project keeps out of git.
import path from 'node:path';
import { tryGit } from '../../base/git.ts';
import type { Host } from '../../base/host.ts';
import { type Project, treeTop } from '../../base/project.ts';
import * as is from '../../base/shape.ts';
import type { HookContext } from '../../hooks/hook.ts';
import { namesIn, statOf } from '../../safety/disk.ts';
import { isDisposable } from '../../safety/guard/names.ts';
import { mayHoldSecrets, secretFileKind } from '../../safety/secret-files.ts';
import { secretFilesNear } from './nearby-files.ts';
import { credentialsKeptIn } from './own-credentials.ts';

const IN_HOME = `.aws/credentials .bundle/config .cache/huggingface/token .cargo/credentials.toml .composer/auth.json
  .config/composer/auth.json .config/gcloud/application_default_credentials.json .config/gh/hosts.yml
  .config/glab-cli/config.yml .config/pip/pip.conf .config/pypoetry/auth.toml .config/rclone/rclone.conf .config/uv/uv.toml
  .databrickscfg .dbt/profiles.yml .docker/config.json .gem/credentials .git-credentials .gitconfig
  .gradle/gradle.properties .kube/config .m2/settings.xml .my.cnf .netrc .npmrc .nuget/NuGet/NuGet.Config .pgpass
  .pip/pip.conf .pypirc .s3cfg .sentryclirc .terraform.d/credentials.tfrc.json .vault-token .yarnrc.yml`.split(/\s+/);
const SETTINGS = /\.(?:json|xml|hcl|config|txt)$|(?:^|\/)\.?[^./]+$/i;
const MAX_FILES = 100;
const FRESH_MS = 300_000;
const KEY = 'secret-guard:files';

const isListing = is.record({ at: is.number, project: is.string, files: is.strings });

/** Finding them takes git, so the list is kept for the conversation and renewed after a reply. */
export async function privateFiles({ host, config, state, later }: HookContext, cwd: string): Promise<string[]> {
  const project = treeTop(config.project);
  const renew = async () => {
    const files = await search(host, config.project);
    state.set(KEY, { at: host.now(), project, files });
    return files;
  };
  const kept = state.get(KEY, isListing);
  if (kept?.project === project && host.now() - kept.at > FRESH_MS) later(renew);
  const listed = kept?.project === project ? kept.files : await renew();
  // A file that a command has just fetched is most likely here.
  const atHand = namesIn(cwd).flatMap((name) => (name.includes('env') ? path.join(cwd, name) : []));
  return [...new Set([...listed, ...atHand.filter(secretFileKind)])];
}

async function search(host: Host, place: Project): Promise<string[]> {
  const project = treeTop(place);
  const args = ['ls-files', '-z', '--others', '--ignored', '--exclude-standard', '--directory'];
  const { stdout } = await tryGit(host, args, { cwd: project, timeoutMs: 2000 });
  const ignored = stdout
    .split('\0')
    .filter((name) => name !== '' && !isDisposable(name))
    .flatMap((name) => (/secret|credential/i.test(name) && name.endsWith('/') ? inside(project, name) : name))
    .filter((name) => SETTINGS.test(name) || mayHoldSecrets(name) || secretFileKind(name))
    .map((name) => path.join(project, name));
  const inProject = [...new Set([...secretFilesNear([project]), ...ignored])].slice(0, MAX_FILES);
  const dotnet = inside(host.home, '.microsoft/usersecrets/').map((folder) => `${folder}/secrets.json`);
  const inHome = [...IN_HOME, ...dotnet].map((name) => path.join(host.home, name));
  const remotes = place.repository ? [path.join(place.repository.commonDir, 'config')] : [];
  // These are read again after every command, so only those that are worth it stay.
  return [...inProject, ...remotes, ...inHome].filter((file) =>
    secretFileKind(file) === 'name' ? statOf(file) : credentialsKeptIn(file, host).length > 0,
  );
}

const inside = (root: string, folder: string) => namesIn(path.join(root, folder)).map((name) => folder + name);
