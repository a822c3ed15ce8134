export { forgetProject, type KnownProject, listProjects, type ProjectList, registerProject } from "./projects/store.ts";
