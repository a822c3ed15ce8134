// Loads the built chunks with the bytecode that the build saved, which takes about a fifth off start-up.
// Node 20 has no compile cache of its own. Under another Node there is no bytecode, and the source is compiled.
const { existsSync, mkdirSync, readFileSync, writeFileSync } = require("node:fs");
const { join } = require("node:path");
const { Script } = require("node:vm");

const DIST = join(__dirname, "../dist");
const BYTECODE = join(DIST, `bytecode-${process.version}-${process.platform}-${process.arch}`);
const loaded = new Map();

function compile(name) {
  const source = readFileSync(join(DIST, name), "utf8");
  const saved = join(BYTECODE, `${name}.bin`);
  return new Script(`(function(exports,require,module,__filename,__dirname){${source}\n})`, {
    // Not the whole path, which would be saved with the bytecode.
    filename: join("dist", name),
    cachedData: existsSync(saved) ? readFileSync(saved) : undefined,
  });
}

/** The chunks' `require`. */
function load(id) {
  if (!/^\.\/[^/]+\.js$/.test(id)) return require(id);
  if (!loaded.has(id)) {
    const chunk = { exports: {}, script: compile(id) };
    loaded.set(id, chunk);
    chunk.script.runInThisContext()(chunk.exports, load, chunk, join(DIST, id), DIST);
    // Each export is behind two getters, which hot code would call at every use. None changes once it is loaded.
    if (id.startsWith("./chunk-")) chunk.exports = { ...chunk.exports };
  }
  return loaded.get(id).exports;
}
load.main = require.main;

function saveBytecode(name) {
  mkdirSync(BYTECODE, { recursive: true });
  writeFileSync(join(BYTECODE, `${name}.bin`), (loaded.get(name)?.script ?? compile(name)).createCachedData());
}

const loadedChunks = () => [...loaded.keys()];

module.exports = { load, loadedChunks, saveBytecode };
