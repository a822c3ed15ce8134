// Runs one command, then saves the bytecode of its chunks, which by then covers the functions that it called.
const { load, loadedChunks, saveBytecode } = require("../bin/chunks.cjs");

process.on("exit", () => loadedChunks().forEach(saveBytecode));
load("./main.js");
