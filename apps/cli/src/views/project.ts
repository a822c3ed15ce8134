import type { KnownProject } from "@ralph/core/projects";

export const projectJson = ({ path, name, lastSeen }: KnownProject): object => ({ path, name, last_seen: lastSeen });
