/** Gives the project the submodule `vendor`, whose file `lib` reads "v1", and has git recurse into submodules. */
export function addSubmodule(project) {
  const upstream = project.sandbox.project({ lib: "v1\n" }, { name: "upstream" });
  project.git("config", "--global", "protocol.file.allow", "always");
  project.git("config", "--global", "submodule.recurse", "true");
  project.git("submodule", "--quiet", "add", upstream.root, "vendor");
  project.git("commit", "-qm", "chore: add the library");
}
