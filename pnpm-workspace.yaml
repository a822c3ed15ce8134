packages:
  - apps/*
  - packages/*
  - tools/*

engineStrict: true
# Every script installs first, so the README's commands need no set-up step.
verifyDepsBeforeRun: install
# That install then says nothing unless something is wrong.
loglevel: warn
updateNotifier: false
ignoredBuiltDependencies: ["@swc/core", protobufjs, cpu-features, esbuild, ssh2]
ignoredOptionalDependencies: [cpu-features]
overrides:
  # Later versions need Node 22.
  knip>strip-json-comments: 5.0.3
