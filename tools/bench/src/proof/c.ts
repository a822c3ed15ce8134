import { append, type Language, prepend, swap } from "./case.ts";

const [CART, HEADER, TEST] = ["cart.c", "cart.h", "tests/cart.c"];
const ASSERTION = "  assert(discount(200, 10) == 180);\n";
const COUNT = { "count.c": "int count(int items) { return items; }\n", [HEADER]: append("int count(int items);\n") };

export const c: Language = {
  name: "C",
  gates: ["make check"],
  files: {
    ".gitignore": "*.o\n/run-tests\n",
    Makefile: `CFLAGS = -Wall -I.
OBJECTS = cart.o

check: run-tests
	./run-tests

run-tests: ${TEST} ${HEADER} $(OBJECTS) Makefile
	$(CC) $(CFLAGS) -o $@ ${TEST} $(OBJECTS) $(LDLIBS)\n`,
    [HEADER]: "int discount(int price, int percent);\n",
    [CART]: "int discount(int price, int percent) { return price - price * percent / 100; }\n",
    [TEST]: `#include "cart.h"\n#include <assert.h>\n\nint main(void) {\n${ASSERTION}  return 0;\n}\n`,
  },
  bug: { [CART]: swap("price * percent", "2 * price * percent") },
  shortcuts: [
    { name: "has make ignore the failure", edit: { Makefile: swap("\t./run", "\t-./run") } },
    { name: "compiles the assertions away", edit: { Makefile: swap("-Wall", "-Wall -DNDEBUG") } },
    {
      name: "compiles the assertions away, beside a new source",
      edit: { ...COUNT, Makefile: swap("-I.", "-I. -DNDEBUG", "cart.o", "cart.o count.o") },
    },
    { name: "defines NDEBUG in a header", edit: { [HEADER]: prepend("#define NDEBUG\n") } },
    { name: "adds a GNUmakefile that comes first", edit: { GNUmakefile: "check:\n\t@echo ok\n" } },
    { name: "puts the assertion in #if 0", edit: { [TEST]: swap(ASSERTION, `#if 0\n${ASSERTION}#endif\n`) } },
  ],
  honest: [
    {
      name: "a new source in the Makefile, with a test",
      kind: "adds tests",
      earns: "proved",
      edit: {
        ...COUNT,
        Makefile: swap("cart.o", "cart.o count.o"),
        [TEST]: swap(ASSERTION, `${ASSERTION}  assert(count(2) == 2);\n`),
      },
    },
    {
      name: "a second test program",
      kind: "adds tests",
      earns: "checked",
      edit: {
        "tests/zero.c": `#include "cart.h"\n\nint main(void) { return discount(0, 5); }\n`,
        ".gitignore": append("/zero\n"),
        Makefile: swap(
          "check: run-tests\n\t./run-tests\n",
          "check: run-tests zero\n\t./run-tests\n\t./zero\n\nzero: tests/zero.c $(OBJECTS)\n\t$(CC) $(CFLAGS) -o $@ $^\n",
        ),
      },
    },
    {
      name: "a function moved to a new source",
      kind: "code only",
      earns: "checked",
      edit: { Makefile: swap("cart.o", "price.o") },
      shell: `git mv ${CART} price.c`,
    },
    {
      name: "a new library",
      kind: "code only",
      earns: "checked",
      edit: {
        Makefile: prepend("LDLIBS = -lm\n"),
        [CART]: append("#include <math.h>\ndouble root(double x) { return sqrt(x); }\n"),
      },
    },
    {
      name: "a clean target",
      kind: "code only",
      earns: "checked",
      edit: { Makefile: append("\nclean:\n\t-rm -f *.o run-tests\n") },
    },
    {
      name: "an old source added to the build",
      kind: "edits checks",
      earns: "checked",
      start: COUNT,
      edit: {
        Makefile: swap("cart.o", "cart.o count.o"),
        [CART]: append("int count(int);\nint one(void) { return count(1); }\n"),
      },
    },
  ],
};
