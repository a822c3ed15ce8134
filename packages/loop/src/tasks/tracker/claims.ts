// A forge has no atomic claim. So each loop comments, reads the comments back, and the oldest claim wins.
import { shortHash } from "@ralph/core/state/entries";
import type { Comment, Forge } from "@ralph/forge/forge";

const MARKER = /^<!-- ralph:(claim|released) (\w+) -->/;

export const isRalphs = ({ body }: Comment): boolean => MARKER.test(body);

interface Standing {
  /** More than one only where a write that timed out took effect late. */
  own: Comment[];
  /** Other loops' claims, oldest first. */
  rivals: Comment[];
}

/** Ralph's one comment on each issue, which is also its claim. */
export class Claims {
  readonly #forge: Forge;
  readonly #identity: string;

  constructor(forge: Forge, identity: string) {
    this.#forge = forge;
    this.#identity = identity;
  }

  async isTaken(issue: number): Promise<boolean> {
    return !this.#leads(await this.#standing(issue));
  }

  async claim(issue: number, note: string): Promise<boolean> {
    const before = await this.#standing(issue);
    if (!this.#leads(before)) return this.#withdraw(before);
    await this.#write(issue, before, "claim", note);
    const after = await this.#standing(issue);
    // An old comment that claims anew is older than a rival that may have won already.
    const isRenewed = before.own[0] !== undefined && !isClaim(before.own[0]);
    return (this.#leads(after) && !(isRenewed && after.rivals.length > 0)) || this.#withdraw(after);
  }

  async note(issue: number, text: string, release: boolean): Promise<void> {
    const standing = await this.#standing(issue);
    // Someone has deleted the comment, and another loop has taken over.
    if (standing.own.length === 0 && standing.rivals.length > 0) return;
    await this.#write(issue, standing, release ? "released" : "claim", text);
  }

  /** It differs for each issue, so that nobody can post it before Ralph has. */
  #signature(issue: number): string {
    return shortHash(`${this.#identity} ${issue}`);
  }

  async #standing(issue: number): Promise<Standing> {
    const standing: Standing = { own: [], rivals: [] };
    for (const comment of (await this.#forge.comments(issue)).filter(isRalphs).sort((a, b) => a.id - b.id)) {
      const { author, body } = comment;
      // An app writes under a name that has no permission of its own.
      const mayClaim = author.endsWith("[bot]") || (await this.#forge.canWrite(author));
      if (mayClaim && MARKER.exec(body)?.[2] === this.#signature(issue)) standing.own.push(comment);
      else if (mayClaim && isClaim(comment)) standing.rivals.push(comment);
    }
    return standing;
  }

  #leads({ own: [own], rivals: [rival] }: Standing): boolean {
    return !rival || (own !== undefined && isClaim(own) && own.id < rival.id);
  }

  async #write(issue: number, { own: [own, ...extra] }: Standing, kind: string, text: string): Promise<void> {
    const body = `<!-- ralph:${kind} ${this.#signature(issue)} -->\n${text}`;
    if (!own) await this.#forge.addComment(issue, body);
    else if (own.body !== body) await this.#forge.editComment(own.id, body);
    for (const { id } of extra) await this.#forge.deleteComment(id);
  }

  async #withdraw({ own }: Standing): Promise<false> {
    for (const { id } of own.filter(isClaim)) await this.#forge.deleteComment(id);
    return false;
  }
}

const isClaim = ({ body }: Comment): boolean => MARKER.exec(body)?.[1] === "claim";
