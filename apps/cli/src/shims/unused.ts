// The build puts this in the place of libraries that yargs loads for features that we do not use.
export default function unused(): void {}
