import { readdirSync, readFileSync } from "node:fs";
import { join } from "node:path";

/** The folders of the packages that these files belong to. */
export function packagesOf(files) {
  return files.flatMap((file) => /^.*node_modules\/(?:@[^/]+\/)?[^/]+/.exec(file) ?? []);
}

/** The licence and notice files of those packages, as one text. */
export function licenceNotices(folders) {
  const sections = [...new Set(folders)].map((folder) => {
    const { name, version, license, author } = JSON.parse(readFileSync(join(folder, "package.json"), "utf8"));
    const texts = readdirSync(folder)
      .filter((file) => /^(licen[cs]e|notice|copying)/i.test(file))
      .map((file) => readFileSync(join(folder, file), "utf8").trim());
    if (texts.length === 0 && !license) throw new Error(`${name} is bundled, but states no licence.`);
    const stated = `Licence: ${license}${author ? `\nAuthor: ${author.name ?? author}` : ""}`;
    return `${name} ${version}\n\n${texts.join("\n\n") || stated}\n`;
  });
  return ["Ralph includes these libraries.\n", ...sections.sort()].join(`\n${"-".repeat(80)}\n`);
}
