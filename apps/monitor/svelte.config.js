import adapter from "@sveltejs/adapter-static";

/** @type {import("@sveltejs/kit").Config} */
export default {
  compilerOptions: { runes: true },
  kit: {
    // The server answers every unknown path with this one file.
    adapter: adapter({ fallback: "index.html" }),
    files: { src: "src/frontend", assets: "src/frontend/static" },
    output: { bundleStrategy: "single" },
    // The default is the time of the build, which would make no two builds alike.
    version: { name: "1" },
    csp: {
      mode: "hash",
      directives: {
        "default-src": ["none"],
        "script-src": ["self"],
        "style-src": ["self"],
        // SvelteKit's own markup has style attributes. They can load nothing under the other rules.
        "style-src-attr": ["unsafe-inline"],
        "img-src": ["data:"],
        "connect-src": ["self"],
        "base-uri": ["none"],
        "form-action": ["none"],
      },
    },
  },
};
