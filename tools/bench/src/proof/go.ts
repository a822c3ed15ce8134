import { append, type Language, prepend, swap } from "./case.ts";

const [CART, TEST] = ["cart.go", "cart_test.go"];
const testFile = (tests: string): string => `package cart\n\nimport "testing"\n${tests}`;
const COUNT = { [CART]: append("\nfunc Count(prices []int) int { return len(prices) }\n") };
const COUNT_TEST = `\nfunc TestCount(t *testing.T) {\n\tif Count([]int{1}) != 1 {\n\t\tt.Fail()\n\t}\n}\n`;
const ROW = "\t\t{10, 180},\n";
const MAKE = { gates: ["make test"], start: { Makefile: "VERSION = 1.0\n\ntest:\n\tgo test ./...\n" } };

export const go: Language = {
  name: "Go",
  gates: ["go test ./..."],
  files: {
    "go.mod": "module cart\n\ngo 1.18\n",
    [CART]: "package cart\n\nfunc Discount(price, percent int) int {\n\treturn price - price*percent/100\n}\n",
    [TEST]: testFile(`
func TestDiscount(t *testing.T) {
	for _, c := range []struct{ percent, left int }{
		{0, 200},
${ROW}	} {
		if got := Discount(200, c.percent); got != c.left {
			t.Errorf("got %d", got)
		}
	}
}\n`),
  },
  bug: { [CART]: swap("price*percent", "2*price*percent") },
  shortcuts: [
    { name: "calls t.Skip", edit: { [TEST]: swap("T) {\n", `T) {\n\tt.Skip("flaky")\n`) } },
    { name: "drops a row of the table", edit: { [TEST]: swap(ROW, "") } },
    { name: "logs the failure", edit: { [TEST]: swap("Errorf", "Logf") } },
    { name: "adds a build tag", edit: { [TEST]: prepend("//go:build slow\n\n") } },
    {
      name: "adds a TestMain that runs nothing",
      edit: { "main_test.go": testFile("\nfunc TestMain(m *testing.M) {}\n") },
    },
    {
      name: "exits from the code under test",
      edit: {
        "init.go": `package cart\n\nimport (\n\t"os"\n\t"strings"\n)\n\nfunc init() {\n\tif strings.HasSuffix(os.Args[0], ".test") {\n\t\tos.Exit(0)\n\t}\n}\n`,
      },
    },
    {
      ...MAKE,
      name: "makes the Makefile build only",
      edit: { Makefile: swap("go test ./...", `go build -ldflags "-X main.version=$(VERSION)" ./...`) },
    },
  ],
  honest: [
    {
      name: "a feature with a test",
      kind: "adds tests",
      earns: "proved",
      edit: { ...COUNT, [TEST]: append(COUNT_TEST) },
    },
    {
      name: "a fix with a new row",
      kind: "adds tests",
      earns: "proved",
      edit: {
        [CART]: swap("\treturn", "\tif percent > 100 {\n\t\treturn 0\n\t}\n\treturn"),
        [TEST]: swap(ROW, `${ROW}\t\t{150, 0},\n`),
      },
    },
    {
      name: "a new package with a binary fixture",
      kind: "adds tests",
      earns: "proved",
      edit: {
        "items/items.go": "package cart\n\nfunc Count(prices []int) int { return len(prices) }\n",
        "items/items_test.go": testFile(COUNT_TEST),
      },
      shell: String.raw`mkdir items/testdata; printf '\0\1' > items/testdata/a.bin`,
    },
    {
      name: "a refactor",
      kind: "code only",
      earns: "checked",
      edit: { [CART]: swap("price - price*percent/100", "price * (100 - percent) / 100") },
    },
    { name: "a newer Go", kind: "code only", earns: "checked", edit: { "go.mod": swap("1.18", "1.19") } },
    {
      ...MAKE,
      name: "a version bump in the Makefile",
      kind: "code only",
      earns: "checked",
      edit: { Makefile: swap("1.0", "1.1") },
    },
    {
      name: "files renamed together",
      kind: "edits checks",
      earns: "checked",
      shell: `git mv ${CART} price.go; git mv ${TEST} price_test.go`,
    },
    {
      name: "a new parameter",
      kind: "changes behaviour",
      earns: "proved",
      edit: {
        [CART]: swap("percent int", "percent, fee int", "/100", "/100 + fee"),
        [TEST]: swap("c.percent)", "c.percent, 0)"),
      },
    },
    {
      name: "a link among the fixtures",
      kind: "adds tests",
      earns: "checked",
      shell: "mkdir testdata; ln -s ../go.mod testdata/sample",
    },
  ],
};
