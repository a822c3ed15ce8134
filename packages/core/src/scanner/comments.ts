import { lineBefore } from "./rules/rule.ts";

const QUOTED = String.raw`\\.|"(?:[^"\\\n]|\\.)*"?|'(?:[^'\\\n]|\\.)*'?`;
const HASH = String.raw`(?<!\S)#(?!!).*`;
/** To the first `closer`, or to the end of a piece that was cut before it. */
const until = (closer: string): string => `[^]*?(?:${closer}|$(?![^]))`;
const MARKUP = `<!--${until("-->")}`;
const SLASHES = String.raw`(?<![:/])//.*|/\*${until(String.raw`\*/`)}`;
const tripleQuoted = (quote: string): string => `${quote}{3}${until(`${quote}{3}`)}`;
const TRIPLE_QUOTED = `${tripleQuoted('"')}|${tripleQuoted("'")}`;

/** The shell's block comment: a here-document that is given to `:` and sent nowhere. */
const IDLE_HEREDOC = String.raw`^[ \t]*: +<<-? ?["']?(?<end>\w+)["']?[ \t]*$${until(String.raw`^\t*\k<end>$`)}`;
/** The section in which a desktop program notes the files that it last opened. */
const RECENT_FILES = String.raw`^\[(?:MRU|[Rr]ecent ?[Ff]iles?)\w*\]${until(String.raw`^(?=\[)`)}`;

/** A comment of a script that is held in a string or an element of another language. */
const EMBEDDED_COMMENT = /^\s*(?:#(?!\s*(?:define|include)\b)|\/\/) /;

/** For each family of languages: its comments, and the strings inside which no comment starts. */
const SYNTAXES: { files: RegExp; comment: string; string?: string }[] = [
  {
    files: /\.(?:[cm]?[jt]sx?|go|vue|svelte|astro)$/i,
    comment: `${SLASHES}|${MARKUP}`,
    string: String.raw`${QUOTED}|\x60(?:[^\x60\\]|\\[^])*\x60?`,
  },
  {
    // Only a notebook's code cells run. A later piece of a large one is likely to start among outputs.
    files: /\.ipynb$/i,
    comment: String.raw`(?:(?<![^])|"outputs": \[)${until('"source":|(?="cell_type":)')}|"cell_type": "(?:markdown|raw)"${until('(?="cell_type":)')}|^[ \t]*"[ \t]*#.*`,
  },
  // Rust keeps its tests, and their made-up people, at the end of each file.
  { files: /\.rs$/i, comment: String.raw`${SLASHES}|^#\[cfg\(test\)\]\s*mod \w+ \{[^]*`, string: QUOTED },
  // MATLAB and Objective-C share an ending.
  {
    files: /\.m$/i,
    comment: String.raw`${SLASHES}|^[ \t]*%\{[ \t]*$${until("%}")}|^[ \t]*%.*|[;)][ \t]*%.*`,
    string: QUOTED,
  },
  {
    files:
      /(?:^|\/)Jenkinsfile$|\.(?:[ch](?:pp|xx|\+\+)?|cc|cu|hh|mm|cs|java|kts?|scala|sbt|groovy|gradle|swift|dart|zig|[dv]|sol|prisma|proto|pbxproj|xcconfig|s?css|less|json[c5]?|mod|work|[ly]|xs)(?:\.in)?$/i,
    // Generators note their sources in line directives, and `#if 0` switches code off.
    comment: String.raw`${SLASHES}|^#\s?(?:line )?\d+ .*|^#\s*if 0\b${until(String.raw`^#\s*e(?:ndif|lse|lif)`)}`,
    string: QUOTED,
  },
  { files: /\.(?:php|tf|hcl|nix)$/i, comment: `${SLASHES}|${HASH}`, string: QUOTED },
  {
    files: /\.(?:py[iwx]?|exs?|jl)$/i,
    comment: String.raw`#(?!!).*|^[ \t]*(?:@\w*doc )?[ru]?(?:${TRIPLE_QUOTED})`,
    string: `${TRIPLE_QUOTED}|${QUOTED}`,
  },
  {
    files: /\.(?:p[lm]|t|rb)$/i,
    comment: `${HASH}|^=[a-z]${until("^=(?:cut|end)")}|^__END__[^]*`,
    string: QUOTED,
  },
  // The text of a page is prose; its attributes and scripts are not.
  { files: /\.x?html?$/i, comment: `${MARKUP}|(?<=>)[^<]+`, string: `<script${until("</script>")}` },
  { files: /\.(?:xml|xslt?|plist|\w+proj|props)$/i, comment: MARKUP },
  {
    files: /\.(?:sql|lua|hs|elm)$/i,
    comment: String.raw`--\[\[${until("]]")}|\{-${until("-}")}|--.*|${SLASHES}`,
    string: QUOTED,
  },
  {
    files: /\.(?:el|lisp|clj[sc]?|scm|rkt|ini|cfg|asm)$/i,
    comment: String.raw`(?<!\S);.*|${HASH}|${RECENT_FILES}`,
    string: QUOTED,
  },
  { files: /\.(?:bat|cmd)$/i, comment: String.raw`^[ \t]*(?:@?(?:rem|REM)\b|::).*` },
  { files: /\.(?:ml|fs|pas)$/i, comment: String.raw`\(\*${until(String.raw`\*\)`)}|${SLASHES}`, string: QUOTED },
  { files: /\.f(?:90)?$/i, comment: String.raw`!.*|^[Cc*]\s.*`, string: QUOTED },
  { files: /\.vb$/i, comment: "'.*", string: String.raw`"[^"\n]*"?` },
  { files: /\.psm?1$/i, comment: `<#${until("#>")}|${HASH}`, string: QUOTED },
  { files: /\.[eh]rl$/i, comment: "%.*", string: QUOTED },
  { files: /(?:\.vim|vimrc)$/i, comment: String.raw`^[ \t]*".*` },
  { files: /(?:)/, comment: String.raw`${HASH}|^[ \t]*(?://|;|dnl\b).*|${IDLE_HEREDOC}`, string: QUOTED },
];

/** Gives a test of whether an offset of `text` lies in a comment. Offsets must be asked in rising order. */
export function commentFinder(file: string, text: string): (offset: number) => boolean {
  const syntax = SYNTAXES.find(({ files }) => files.test(file));
  const tokens = new RegExp(`(${syntax?.comment})|${syntax?.string ?? "(?!)"}`, "gm");
  let token = tokens.exec(text);
  return (offset) => {
    while (token && tokens.lastIndex <= offset) token = tokens.exec(text);
    return (token?.[1] !== undefined && token.index <= offset) || EMBEDDED_COMMENT.test(lineBefore(text, offset));
  };
}
