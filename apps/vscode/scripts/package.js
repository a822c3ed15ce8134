// Bundles the extension and writes ralph.vsix, or the file named as the argument.
// A .vsix is a zip with two XML files in it, which saves every clone the download of vsce.
import { readFileSync, writeFileSync } from "node:fs";
import { join, resolve } from "node:path";
import { fileURLToPath } from "node:url";
import { build } from "esbuild";
import { zipSync } from "fflate";
import { licenceNotices, packagesOf } from "../../../scripts/licence-notices.js";

const root = fileURLToPath(new URL("..", import.meta.url));
const target = resolve(process.argv[2] ?? join(root, "ralph.vsix"));
const read = (file) => readFileSync(join(root, file));
const { type, scripts, dependencies, devDependencies, ...manifest } = JSON.parse(read("package.json"));

const { outputFiles, metafile } = await build({
  absWorkingDir: root,
  entryPoints: ["src/extension.ts"],
  bundle: true,
  write: false,
  metafile: true,
  format: "cjs",
  platform: "node",
  target: "node20",
  external: ["vscode"],
});

const bundled = Object.keys(metafile.inputs).map((file) => join(root, file));

const XML = '<?xml version="1.0" encoding="utf-8"?>';
const vsixManifest = `${XML}
<PackageManifest Version="2.0.0" xmlns="http://schemas.microsoft.com/developer/vsx-schema/2011">
  <Metadata>
    <Identity Language="en-US" Id="${manifest.name}" Version="${manifest.version}" Publisher="${manifest.publisher}"/>
    <DisplayName>${manifest.displayName}</DisplayName>
    <Description xml:space="preserve">${manifest.description}</Description>
    <Properties>
      <Property Id="Microsoft.VisualStudio.Code.Engine" Value="${manifest.engines.vscode}"/>
      <Property Id="Microsoft.VisualStudio.Code.ExtensionKind" Value="${manifest.extensionKind}"/>
    </Properties>
  </Metadata>
  <Installation><InstallationTarget Id="Microsoft.VisualStudio.Code"/></Installation>
  <Dependencies/>
  <Assets>
    <Asset Type="Microsoft.VisualStudio.Code.Manifest" Path="extension/package.json" Addressable="true"/>
  </Assets>
</PackageManifest>
`;
const contentTypes = `${XML}
<Types xmlns="http://schemas.openxmlformats.org/package/2006/content-types">
  <Default Extension=".cjs" ContentType="application/javascript"/>
  <Default Extension=".json" ContentType="application/json"/>
  <Default Extension=".md" ContentType="text/markdown"/>
  <Default Extension=".txt" ContentType="text/plain"/>
  <Default Extension=".vsixmanifest" ContentType="text/xml"/>
</Types>
`;

const files = {
  "[Content_Types].xml": contentTypes,
  "extension.vsixmanifest": vsixManifest,
  "extension/package.json": JSON.stringify(manifest, null, 2),
  [join("extension", manifest.main)]: outputFiles[0].text,
  "extension/README.md": read("README.md"),
  "extension/LICENSE.txt": read("../../LICENSE"),
  "extension/THIRD-PARTY-NOTICES.txt": licenceNotices(packagesOf(bundled)),
};
writeFileSync(
  target,
  zipSync(Object.fromEntries(Object.entries(files).map(([name, body]) => [name, Buffer.from(body)]))),
);
console.log(target);
