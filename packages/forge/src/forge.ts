// What Ralph needs of GitHub, Gitea and Forgejo. A write may have happened even where it throws, so callers look first.

export interface IssueRef {
  /** "owner/name". */
  repo: string;
  number: number;
}

export interface Issue extends IssueRef {
  url: string;
  title: string;
  body: string;
  author: string;
  labels: string[];
  /** `dropped`: closed, and not because it was done. */
  state: "open" | "done" | "dropped";
  updatedMs: number;
  comments: number;
  /** How many blockers and sub-issues it has; null where the forge does not say. */
  links: { blockers: number; children: number } | null;
}

/** Something that a person did. */
export interface Act {
  by: string;
  atMs: number;
}

export interface History {
  /** The last time that the label was put on. */
  labelled: Act | null;
  /** Changes to the title and the body. Null where the forge does not tell of them. */
  edits: Act[] | null;
}

export interface Comment {
  id: number;
  author: string;
  body: string;
}

export interface PullRequest {
  number: number;
  url: string;
  branch: string;
  head: string;
  state: "open" | "merged" | "closed";
  isDraft: boolean;
  mergeCommit: string | null;
  updatedMs: number;
}

export interface CiCheck {
  name: string;
  /** One that was cancelled, or that needs a person's approval, is pending. */
  state: "pending" | "passed" | "failed";
  /** Its log, or else what it says of itself. */
  explain(): Promise<string>;
}

/** A review's summary, or a comment on a line. */
export interface ReviewNote {
  /** Unique within the pull request. */
  id: string;
  author: string;
  body: string;
  verdict?: "approved" | "changes_requested";
  place?: { path: string; line: number | null; hunk: string };
}

export type MergeMethod = "merge" | "squash" | "rebase";

export interface Forge {
  repo: string;
  /** Throws, with the remedy, where the token may not change these. */
  requireAccess(to: readonly ("issues" | "pulls")[]): Promise<void>;
  canWrite(login: string): Promise<boolean>;
  labels(): Promise<string[]>;

  /** Oldest first. */
  openIssues(label: string): Promise<Issue[]>;
  /** Null where it was deleted, or cannot be seen. */
  issue(ref: IssueRef): Promise<Issue | null>;
  /** Its blockers and its sub-issues. */
  prerequisites(issue: Issue): Promise<IssueRef[]>;
  history(issue: Issue, label: string): Promise<History>;
  closeIssue(number: number): Promise<void>;

  /** Of an issue or a pull request, oldest first. */
  comments(number: number): Promise<Comment[]>;
  addComment(number: number, body: string): Promise<void>;
  editComment(id: number, body: string): Promise<void>;
  deleteComment(id: number): Promise<void>;

  openRequests(): Promise<PullRequest[]>;
  request(number: number): Promise<PullRequest>;
  /** In any state. */
  findRequest(branch: string, base: string): Promise<PullRequest | null>;
  createRequest(request: { head: string; base: string; title: string; body: string }): Promise<PullRequest>;
  editRequest(number: number, text: { title: string; body: string }): Promise<void>;
  /** The forge refuses unless the request's head is still `head`. */
  merge(number: number, head: string, method: MergeMethod): Promise<void>;
  checks(commit: string): Promise<CiCheck[]>;
  /** Oldest first. */
  reviews(number: number): Promise<ReviewNote[]>;
  /** The ids of the notes whose thread is resolved, where `reviews` cannot leave them out. */
  resolvedNotes(number: number): Promise<string[]>;
}
