/** Calls a forge as one person: `await owner("POST /labels", {…})`. Throws where it is refused. */
// biome-ignore lint/suspicious/noExplicitAny: tests assert on the shape
export type Client = (route: string, body?: object) => Promise<any>;

export function clientFor(base: string, token: string): Client {
  return async (route, body) => {
    const [method, path] = route.split(" ");
    const headers = { authorization: `token ${token}`, "content-type": "application/json" };
    const reply = await fetch(`${base}${path ?? ""}`, { method, headers, body: body && JSON.stringify(body) });
    const text = await reply.text();
    if (!reply.ok) throw new Error(`${route}: HTTP ${reply.status} ${text}`);
    return text ? JSON.parse(text) : null;
  };
}
