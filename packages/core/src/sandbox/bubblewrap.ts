import type { Isolation } from "./isolation.ts";
import type { SettledRule } from "./rules.ts";

// Root would otherwise keep the right to mount the disk again.
const BASE = "--ro-bind / / --dev /dev --proc /proc --unshare-pid --unshare-ipc --die-with-parent --cap-drop ALL";

export const bubblewrap: Isolation = {
  program: "bwrap",
  hasOwnLoopback: true,
  installHint: "Install bubblewrap, as with: sudo apt install bubblewrap",
  startHint:
    "Allow bubblewrap to make user namespaces. On Ubuntu 24.04 and later: sudo sysctl kernel.apparmor_restrict_unprivileged_userns=0, or give bwrap an AppArmor profile with `userns,`. In a container, set wrap under [sandbox], or start the container with that right.",
  argsFor({ rules, network, cwd, fileWith }) {
    function mount({ path, access, isFolder, text }: SettledRule): string[] {
      if (access === "write") return ["--bind-try", path, path];
      if (access === "read") return ["--ro-bind-try", text === undefined ? path : fileWith(text), path];
      // Not /dev/null, which `git add` would fail on.
      return isFolder ? ["--tmpfs", path] : ["--ro-bind", fileWith(""), path];
    }
    // Last, since later rules need room in them for their own paths.
    const sealed = rules.filter(
      ({ access, isFolder, path }, index) =>
        access === "hide" && isFolder && !rules.slice(index + 1).some((later) => later.path === path),
    );
    return [
      ...BASE.split(" "),
      ...(network === "on" ? [] : ["--unshare-net"]),
      ...rules.flatMap(mount),
      ...sealed.flatMap(({ path }) => ["--remount-ro", path]),
      ...["--chdir", cwd, "--"],
    ];
  },
};
