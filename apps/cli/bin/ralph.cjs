#!/usr/bin/env node
// Agents clear a stuck server by ending every process named node.
process.title = "ralph";
require("../dist/main.js");
