import { basename } from "node:path";
import { isMention, isProse } from "./prose.ts";
import { type Finder, lineBefore, type Match, offsetsOf, pathAt, type Surroundings } from "./rule.ts";

const words = (list: string): Set<string> => new Set(list.trim().split(/\s+/));

/** Accounts of container images, CI runners, cloud images, hosting and the system itself: the same on every machine. */
const STANDARD_ACCOUNTS = words(`
  root node app appuser nonroot nobody docker vscode codespace codespaces gitpod coder jovyan linuxbrew web_user
  runner runneradmin circleci travis jenkins hudson teamcity bamboo gitlab-runner gitlabrunner kubernetes buildkite buildkite-agent appveyor vsts vssadministrator
  distiller semaphore runner_user builder build buildbot buildd ci worker agent pptruser pwuser seluser gradle rust opam
  ubuntu debian ec2-user centos fedora azureuser cloud-user vagrant core pi admin administrator deploy git www www-data
  svn cvs cvsroot hg postgres mysql oracle ftp httpd nginx airflow hadoop spark sbx_user1051 site containeradministrator containeruser
  db2inst1 mnt data share software packages local tmp backup storage users projects
  project-web project-websites frs groups web webapp webapps sites vhosts wwwroot dokku vcap tomcat
  mingw32 mingw64 shared public default guest all
`);

/** Names that stand for anyone. */
const PLACEHOLDER =
  /^(?:(?:my|your|some|the|test|example)?[-_]?(?:user|login|home|account)?[-_]?(?:name|dir)?\d?|me|you|foo|(?:foo)?bar|baz|quu?x|xyz|toto|titi|t?here|(?:some|no|any)where|dummy|fake|non-?existent|path|folder|directory|example|x+|j(?:ohn|ane)?[._-]?doe)$/i;

/** A page or an API route below /home or /Users. */
const PAGE_NAMES = words(`
  index home main page pages about contact dashboard profile settings login logout register search feed list
  new edit create delete details overview welcome news components views images img assets static css js api
`);
const FILE_NAME = /\.(?:html?|php|aspx?|jsp|[cm]?[jt]sx?|vue|svelte|json|css|png|jpe?g|svg|gif|md|txt)$/i;
const ROUTE_CONTEXT =
  /(?:\b(?:href|to|action|url|uri|route|endpoint|redirect\w*)["']?\s*[=:]\s*\{?|\b(?:(?:app|router|routes?|server|api|axios|http|client)\.\w+|navigate\w*|redirect\w*|fetch|\w+Mapping|Route)\(\s*)["'`]$|\b(?:GET|POST|PUT|PATCH|DELETE) $/i;

const CONTAINER_FILE = /(?:^|[/.])(?:Dockerfile|Containerfile)[^/]*$|(?:^|\/)docker\.\w+$/i;
const MOUNTING_FILE = /(?:compose[^/]*\.ya?ml|devcontainer\.json)$/;

// Letters of other scripts are given as ranges: \p{L} takes milliseconds to compile.
const HOME =
  /(?:\/(?:home|Users)\/|\\\/(?:home|Users)\\\/|:(?:\\{1,4}[Uu]sers\\{1,4}|\/users\/))([\w\u00c0-\u1fff\u3040-\ud7ff][\w\u00c0-\u1fff\u3040-\ud7ff.-]{0,63})/g;
/** What may stand in front of /home or /Users and still be part of the home's path. */
const HOME_PREFIX = /(?:\b[A-Za-z]:|\/mnt\/[a-z]|\/cygdrive\/[a-z]|\/c|\/(?:var|usr|export))$/;

/** The target of a mount, or a container's working folder, in a command or a manifest. */
const CONTAINER_SIDE =
  /(?:(?:^|[\s"'])(?:-v|--volume)[ =]["']?[^\s:]{2,}:|--mount[ =]\S*\b(?:target|dst|destination)=|\b(?:docker|podman) .* (?:-w|--workdir)[ =]["']?|\bmountPath"?: ?["']?)$/;

/** False where the slash at `index` continues a URL, a relative path or a variable, or the path is another machine's. */
function startsPath(text: string, index: number): boolean {
  const before = lineBefore(text, index);
  if (/(?:\b(?:file|sqlite3?|unix):\/{0,3}|(?:^|[\s"'=])-[A-Za-z]|\\[nt]|:-)$/.test(before)) return true;
  if (/[\w\u00c0-\u1fff\u3040-\ud7ff.~/\\})\]*%@#$-]$|\$\{?\w+\}?["']$|[\w)\]]\s*\+\s*["'`]$/.test(before))
    return false;
  if (CONTAINER_SIDE.test(before)) return false;
  // A URL's query, or a folder on another machine.
  return !/\bhttps?:\/\/[^\s"'`]*$|@[\w.${}-]+:$|\bssh .*@/.test(before);
}

const endsName = (text: string, end: number): boolean =>
  !/^(?:[\w\u00c0-\u1fff\u3040-\ud7ff-]|\.[\w\u00c0-\u1fff\u3040-\ud7ff])/.test(text.slice(end, end + 2));

/** Each mention of `folder`, or of a path below it. */
function pathsUnder(folder: string, text: string): Match[] {
  return offsetsOf(folder, text)
    .filter((index) => endsName(text, index + folder.length) && startsPath(text, index))
    .map((index) => ({ index, value: pathAt(text, index, folder.length), inProse: isMention(text, index) }));
}

function isPersonal(home: string): boolean {
  const account = /^\/(?:home|Users)\/([^/]+)$/.exec(home)?.[1];
  if (account) return !STANDARD_ACCOUNTS.has(account.toLowerCase());
  return (
    home.lastIndexOf("/") > 0 &&
    !/^\/(?:github\/home|var\/(?:root|www|jenkins_home|lib\/[^/]+)|usr\/src\/app)$/.test(home)
  );
}

const isUnder = (path: string, folder: string): boolean => `${path}/`.startsWith(`${folder}/`);

export function ownHomeFinder({ home }: Surroundings): Finder {
  return isPersonal(home) ? ({ text }) => pathsUnder(home, text) : () => [];
}

/** The checkout's own absolute path, where the rules for homes do not already cover it. */
export function checkoutPathFinder({ mainRoot, home }: Surroundings): Finder {
  const covered = (isPersonal(home) && isUnder(mainRoot, home)) || /^\/(?:root|home|Users)\//.test(mainRoot);
  // Containers agree on these, so they are no one machine's.
  const conventional = /^\/(?:[^/]*|usr\/src\/app|var\/www\/html|(?:workspaces?|github)\/[^/]+)$/.test(mainRoot);
  if (covered || conventional) return () => [];
  return ({ file, text }) => (text.includes(mainRoot) && !CONTAINER_FILE.test(file) ? pathsUnder(mainRoot, text) : []);
}

export function otherHomeFinder({ home, mainRoot }: Surroundings): Finder {
  // A service's account is commonly named after it.
  const service = basename(mainRoot).replace(/-\d.*/, "");
  return (piece) => {
    const { file, text } = piece;
    const matches: Match[] = [];
    let made: Set<string> | undefined;
    for (let found = HOME.exec(text); found; found = HOME.exec(text)) {
      const account = (found[1] ?? "").replace(/\.+$/, "");
      const onDrive = found[0].startsWith(":");
      const lead = lineBefore(text, found.index + Number(onDrive));
      const prefix = HOME_PREFIX.exec(lead)?.[0] ?? "";
      if (onDrive && !prefix) continue;
      const index = found.index + Number(onDrive) - prefix.length;
      const value = pathAt(text, index, HOME.lastIndex - index);
      if (!startsPath(text, index) || !namesPerson(account, text.charAt(HOME.lastIndex))) continue;
      if (isPersonal(home) && text.startsWith(home, index) && endsName(text, index + home.length)) continue;
      if (!prefix && isRoute(account, lead)) continue;
      made ??= accountsMadeIn(text);
      if (made.has(account) || account === service) continue;
      if (!isInContainer(file, lead, text.slice(index + value.length, index + value.length + 2))) {
        matches.push({ index, value, inProse: isProse(piece, index) || /\b[dr]oe\b/.test(value) });
      }
    }
    return matches;
  };
}

/** The words of each command that creates an account, its name among them. */
function accountsMadeIn(text: string): Set<string> {
  const commands = text.match(/\b(?:useradd|adduser|user add)\b.{0,200}/g) ?? [];
  return new Set(commands.flatMap((command) => command.split(/[\s"']+/)));
}

function namesPerson(account: string, next: string): boolean {
  const templated = /[$*{%<[]/.test(next) || /^[A-Z_]{4,}$/.test(account);
  return !templated && !STANDARD_ACCOUNTS.has(account.toLowerCase()) && !PLACEHOLDER.test(account);
}

function isRoute(account: string, before: string): boolean {
  return (
    /^\d+$/.test(account) ||
    PAGE_NAMES.has(account.toLowerCase()) ||
    FILE_NAME.test(account) ||
    ROUTE_CONTEXT.test(before)
  );
}

/** An image makes its own accounts. Of a mount, only the source is on the host. */
function isInContainer(file: string, before: string, after: string): boolean {
  if (CONTAINER_FILE.test(file)) return true;
  if (!MOUNTING_FILE.test(file) || after === ":/") return false;
  return /(?:\S:|\b(?:target|dst|working_dir|workspaceFolder|HOME)["']?\s*[=:]\s*["']?)$/.test(before);
}
