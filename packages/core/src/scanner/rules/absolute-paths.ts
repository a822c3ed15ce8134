import { basename } from "node:path";
import { CONTAINER_FILE, isConfig, SCRIPT } from "../file-role.ts";
import { type Finder, lineBefore, type Match, offsetsOf, pathAt } from "./rule.ts";

/** Accounts of images, CI runners, hosting and the system: the same on every machine. */
const STANDARD_ACCOUNTS = `
  root node app appuser nonroot nobody docker vscode codespace codespaces gitpod coder jovyan linuxbrew web_user sandbox
  runner runneradmin circleci travis jenkins teamcity bamboo gitlab-runner kubernetes buildkite-agent appveyor vsts
  distiller semaphore builder build buildbot ci worker agent pptruser pwuser seluser gradle rust opam ubuntu debian opc
  ec2-user centos fedora azureuser cloud-user vagrant core pi admin administrator deploy git www www-data postgres mysql
  oracle ftp nginx airflow hadoop spark site containeruser mnt data share local tmp backup storage users projects
  project-web web webapp sites vhosts wwwroot dokku vcap tomcat shared public default guest all
`.split(/\s+/);

/** Names that stand for anyone. */
const PLACEHOLDER =
  /^(?:(?:my|your|some|the|test|example)?[-_]?(?:user|login|home|account)?[-_]?(?:name|dir)?\d?|.|me|you|demo|foo|(?:foo)?bar|baz|quu?x|xyz|toto|t?here|(?:some|no|any)where|dummy|fake\w*|non-?existent|path|folder|directory|example|x+|j(?:ohn|ane)?[._-]?doe)$/i;

/** A page or an API route below /home or /Users. */
const PAGE =
  /^(?:\d+|index|home|main|pages?|about|dashboard|profile|settings|log(?:in|out)|register|search|list|new|edit|create|delete|details|images|assets|static|api)$|\.(?:html?|php|aspx?|[jt]sx?|json|css|png|jpe?g|svg|gif|md|txt)$/i;
const ROUTE_CONTEXT =
  /(?:\b(?:href|to|link|action|url|uri|route|endpoint|redirect\w*)["']?\s*[=:]\s*\{?|(?:\b(?:app|router?s?|server|api|axios|http|client|history)\.\w+|navigate\w*|redirect\w*|fetch|Mapping|Route)\(\s*)["'`]$|\b(?:GET|POST|PUT|PATCH|DELETE) $|redirect:$/i;

/** Homes have their own rule, and the rest is the same on every machine. */
const COMMON_FOLDER =
  /^(?:users|win(?:dows|nt)|progra.*|te?mp|inetpub|tools|(?:msys|mingw|cygwin|python|ruby|php)\d*|vcpkg|ffmpeg|xampp)$/i;

const ACCOUNT = /^\/(?:home|Users)\/([^/]+)/;
/** Letters of other scripts are given as ranges: \p{L} takes milliseconds to compile. */
const LETTER = String.raw`[\w\u00c0-\u1fff\u3040-\ud7ff]`;
const NAME = `(${LETTER}(?:${LETTER}|[.-]){0,63})`;
const HOME = new RegExp(
  String.raw`(?:(\b[A-Za-z]:[\\/]{1,4}(?:[Uu]sers|USERS)[\\/]{1,4})|(/(?:(?:mnt/|cygdrive/)?[a-z]|var|usr|export))?\\?/(home|Users)\\?/)${NAME}`,
  "g",
);
const DRIVE = new RegExp(String.raw`(?<=^|[\s"'\x60=(>;]|file:/+)(?:[C-Zc-z]:(?:\\+|/)|/mnt/[c-z]/)${NAME}`, "gm");

/** A scheme for files, a flag, a default value, or Markdown. */
const OPENS_PATH = /(?:\b(?:file|sqlite3?|unix):\/{0,3}|(?:^|[\s"'=])-[A-Za-z]|\\[nt]|:-|(?:^|\s)(?:@|\*\*))$/;
/** A relative path, a variable, a URL, or a folder on another machine. */
const CONTINUES =
  /(?:[\w\u00c0-\u1fff\u3040-\ud7ff.~/\\})\]*%@#$-]|\$\{?\w+\}?["']|[\w)\]]\s*\+\s*["'`]|\bhttps?:\/\/[^\s"'`]*|@[\w.${}-]+:)$/;
const startsPath = (before: string): boolean => OPENS_PATH.test(before) || !CONTINUES.test(before);

const NAME_GOES_ON = new RegExp(`^(?:-|\\.?${LETTER})`);
const isAt = (folder: string, text: string, index: number): boolean =>
  text.startsWith(folder, index) && !NAME_GOES_ON.test(text.slice(index + folder.length, index + folder.length + 2));

const pathsUnder = (folder: string, text: string): Match[] =>
  offsetsOf(folder, text)
    .filter((index) => isAt(folder, text, index) && startsPath(lineBefore(text, index)))
    .map((index) => ({ index, value: pathAt(text, index, folder.length) }));

function isPersonal(home: string): boolean {
  if (ACCOUNT.exec(home)?.[0] === home) return !STANDARD_ACCOUNTS.includes(basename(home).toLowerCase());
  return !/^\/(?:[^/]*|github\/home|var\/(?:root|www|jenkins_home|lib\/[^/]+)|usr\/src\/app)$/.test(home);
}

export const findOwnHome: Finder = ({ text }, { home }) => (isPersonal(home) ? pathsUnder(home, text) : []);

/** Only where the rules for homes do not already cover it. */
export const findCheckoutPath: Finder = ({ text }, { mainRoot, home }) => {
  const account = ACCOUNT.exec(mainRoot)?.[1];
  const covered = (isPersonal(home) && `${mainRoot}/`.startsWith(`${home}/`)) || (account && namesPerson(account, ""));
  // Containers agree on these, so they are no one machine's.
  const conventional = /^\/(?:[^/]*|usr\/src\/app|var\/www\/html|(?:workspaces?|github)\/[^/]+)$/.test(mainRoot);
  return covered || conventional ? [] : pathsUnder(mainRoot, text);
};

export const findOtherHomes: Finder = ({ file, text }, { home, mainRoot, hasName, imageAccounts }) => {
  const made = new Set(text.match(/\b(?:useradd|adduser)\b.{0,200}/g)?.flatMap((command) => command.split(/[\s"']+/)));
  if (CONTAINER_FILE.test(file)) for (const word of made) imageAccounts.add(word);
  // A service's account often has its name.
  made.add(basename(mainRoot).replace(/-\d.*/, ""));
  return [...text.matchAll(HOME)].flatMap(({ 0: found, 1: drive, 2: mount, 3: top = "", 4: name = "", index }) => {
    const account = name.replace(/\.+$/, "");
    const before = lineBefore(text, index);
    if (!startsPath(before) || !namesPerson(account, text.charAt(index + found.length))) return [];
    if ((isPersonal(home) && isAt(home, text, index)) || made.has(account) || imageAccounts.has(account)) return [];
    const value = pathAt(text, index, found.length);
    const isPage = PAGE.test(account) || (hasName(top) && hasName(account));
    const isRoute = ROUTE_CONTEXT.test(before) || (value === found && /\bpath: ["']$/.test(before));
    return (isPage || isRoute) && !drive && !mount ? [] : { index, value };
  });
};

function namesPerson(account: string, next: string): boolean {
  const templated = /[$*{%<[]/.test(next) || /^[A-Z_]{4,}$/.test(account);
  return !templated && !STANDARD_ACCOUNTS.includes(account.toLowerCase()) && !PLACEHOLDER.test(account);
}

/** Also as WSL names them. */
export const findDrives: Finder = ({ file, text }, { mainRoot }) =>
  [...text.matchAll(DRIVE)].flatMap(({ 0: start, 1: folder = "", index }) => {
    const isRaw = SCRIPT.test(file) || isConfig(file) || /[r@]["']$/.test(lineBefore(text, index));
    const isEscape = !isRaw && /^.:\\[nrt]/.test(start);
    if (isEscape || isAt(mainRoot, text, index) || COMMON_FOLDER.test(folder) || PLACEHOLDER.test(folder)) return [];
    return { index, value: pathAt(text, index, start.length) };
  });
