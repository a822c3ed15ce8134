import { C_LIKE } from "./file-role.ts";
import { REACH } from "./rules/rule.ts";

const QUOTED = String.raw`\\.|"(?:[^"\\\n]|\\.)*"?|'(?:[^'\\\n]|\\.)*'?`;
const HASH = String.raw`(?<!\S)#(?!!).*`;
/** To the first `closer`, or to the end of a piece that was cut before it. */
const until = (closer: string): string => `[^]*?(?:${closer}|$(?![^]))`;
const MARKUP = `<!--${until("-->")}`;
const SLASHES = String.raw`(?<![:/])//.*|/\*${until(String.raw`\*/`)}`;
const TRIPLES = `(?<=r#)"${until('"#')}|"""${until('"""')}|'''${until("'''")}`;
const NONE = "(?!)";
/** Only a notebook's code cells run. A later piece of a large one is likely to start among outputs. */
const NOT_CODE_CELL = String.raw`(?:(?<![^])|"outputs": \[)${until('"source":|(?="cell_type":)')}|"cell_type": "(?:markdown|raw)"${until('(?="cell_type":)')}|^[ \t]*"[ \t]*#.*`;
/** A here-document that is dropped, only printed, or run on another machine. */
const IDLE_HEREDOC = String.raw`^[ \t]*(?::|cat|ssh .{0,200}) *<<-? ?["']?(?<end>\w+)["']? *$${until(String.raw`^\t*\k<end>$`)}`;
const SHELL = ["", String.raw`${HASH}|^[ \t]*(?://|;).*|${IDLE_HEREDOC}`, QUOTED];

/** The endings of each family of languages, its comments, and its strings where they are unusual. */
const SYNTAXES: [endings: string, comment: string, string?: string][] = [
  ["[cm]?[jt]sx?|go|vue|svelte|astro", `${SLASHES}|${MARKUP}`, String.raw`${QUOTED}|\x60(?:[^\x60\\]|\\[^])*\x60?`],
  ["ipynb", NOT_CODE_CELL, NONE],
  // Rust keeps its tests, and their made-up people, at the end of each file.
  ["rs", String.raw`${SLASHES}|^#\[cfg\(test\)\]\s*mod \w+ \{[^]*`],
  // MATLAB and Objective-C share an ending.
  ["m", String.raw`${SLASHES}|^[ \t]*%\{[ \t]*$${until("%}")}|^[ \t]*%.*|[;)][ \t]*%.*`],
  [C_LIKE, String.raw`${SLASHES}|^#\s?(?:line )?\d+ .*|^#\s*if 0\b${until("^# *e(?:ndif|lse|lif)")}`],
  ["pbxproj|xcconfig|s?css|less|json[c5]?|mod|work", SLASHES],
  ["php|tf|hcl|nix", `${SLASHES}|${HASH}`],
  ["py[iwx]?|exs?|jl", String.raw`#(?!!).*|^[ \t]*(?:@\w*doc )?[ru]?(?:${TRIPLES})`],
  ["p[lm]|t|rb", `${HASH}|^=[a-z]${until("^=(?:cut|end)")}|^__END__[^]*`],
  // The text of a page is prose; its attributes and scripts are not.
  ["x?html?", `${MARKUP}|(?<=>)[^<]+`, `<script${until("</script>")}`],
  ["xml|xslt?|plist|\\w+proj|props", MARKUP, NONE],
  ["sql|lua|hs|elm", String.raw`--\[\[${until("]]")}|\{-${until("-}")}|--.*|${SLASHES}`],
  ["el|lisp|clj[sc]?|scm|rkt|ini|cfg|asm", String.raw`(?<!\S);.*|${HASH}|^\[(?:MRU|[Rr]ecent)${until("^(?=\\[)")}`],
  ["bat|cmd", String.raw`^[ \t]*(?:@?(?:[Rr]em|REM)\b|::).*`, NONE],
  ["ml|fs|pas", String.raw`\(\*${until(String.raw`\*\)`)}|${SLASHES}`],
  ["f|f90", String.raw`!.*|^[Cc*]\s.*`],
  ["vb", "'.*"],
  ["psm?1", `<#${until("#>")}|${HASH}`],
  ["[eh]rl", "%.*"],
  ["vim|vimrc", String.raw`^[ \t]*".*`],
];

/** Tests whether an offset lies in a comment, or past the first line of a string. Ask in rising order. */
export function commentFinder(file: string, text: string): (offset: number) => boolean {
  const [, comment, string = `${TRIPLES}|${QUOTED}`] =
    SYNTAXES.find(([endings]) => new RegExp(`\\.(?:${endings})(?:\\.in)?$`, "i").test(file)) ?? SHELL;
  const tokens = new RegExp(`(${comment})|${string}`, "gm");
  let token = tokens.exec(text);
  return (offset) => {
    while (token && tokens.lastIndex <= offset) token = tokens.exec(text);
    const passed = token && token.index <= offset ? text.slice(token.index, offset + 1) : "";
    // A string that runs to the very end is more likely a quote that was misread.
    const inLongString = /^["'`].*[\r\n]/.test(passed.slice(0, REACH)) && tokens.lastIndex < text.length;
    return Boolean(passed && token?.[1]) || inLongString;
  };
}
