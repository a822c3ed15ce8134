#!/usr/bin/env bash
# Records the files beside it from the real test runners. Each suite has 21 tests that pass, one that is
# skipped and "total adds up", which fails. One that passes prints a line that looks like an error.
# From Debian it needs: python3-pytest golang-go cargo cmake maven junit4 libsurefire-java
# libmaven-compiler-plugin-java libmaven-resources-plugin-java
set -u
here=$(cd "$(dirname "$0")" && pwd)
tools=$here/../../../../node_modules/.bin
work=$(mktemp -d)
trap 'rm -rf "$work"' EXIT
noise='Error: connect ECONNREFUSED (simulated), retrying'

enter() { mkdir -p "$work/$1" && cd "$work/$1"; }
record() {
  local name=$1
  shift
  NO_COLOR=1 "$@" 2>&1 | sed -e "s,$PWD,/project,g" -e 's,[^ (]*/node_modules/,node_modules/,g' -e 's/ hostname="[^"]*"//' > "$here/$name.txt"
}

enter node
cat > cart.test.js <<END
const { test, describe } = require("node:test"), assert = require("assert");
test("retries", () => console.log("$noise"));
for (let i = 0; i < 20; i++) test("basic " + i, () => {});
test.skip("later", () => {});
describe("cart", () => test("total adds up", () => assert.strictEqual(2, 3)));
END
record node-tap node --test --test-reporter=tap
record node-spec node --test --test-reporter=spec
record node-junit node --test --test-reporter=junit

enter js
echo '{}' > package.json
cat > cart.test.js <<END
test("retries", () => console.log("$noise"));
for (let i = 0; i < 20; i++) test("basic " + i, () => {});
test.skip("later", () => {});
describe("cart", () => { test("total adds up", () => expect(2).toBe(3)); });
END
record vitest "$tools/vitest" run --globals --reporter=default
record jest npx --yes jest@30

enter ts
echo 'export const total: number = "three";' > cart.ts
record tsc "$tools/tsc" --noEmit cart.ts

enter python
cat > test_cart.py <<END
import unittest
class Cart(unittest.TestCase):
    def test_retries(self): print("$noise")
    @unittest.skip("later")
    def test_later(self): pass
    def test_total_adds_up(self):
        total = 2
        self.assertEqual(total, 3)
for i in range(20): setattr(Cart, f"test_basic_{i}", lambda self: None)
END
record pytest /usr/bin/python3 -m pytest -p no:cacheprovider
record pytest-quiet /usr/bin/python3 -m pytest -q -p no:cacheprovider
record unittest /usr/bin/python3 -m unittest -v

enter go
echo 'module cart' > go.mod
{
  echo 'package cart; import ("fmt"; "testing")'
  echo "func TestRetries(t *testing.T) { fmt.Println(\"$noise\") }"
  for i in $(seq 20); do echo "func TestBasic$i(t *testing.T) {}"; done
  echo 'func TestLater(t *testing.T) { t.Skip() }'
  echo 'func TestTotalAddsUp(t *testing.T) { t.Errorf("total = %d, want %d", 2, 3) }'
} > cart_test.go
record go go test ./...
record go-verbose go test -v ./...

enter rust/src && cd ..
printf '[package]\nname = "cart"\nversion = "0.1.0"\nedition = "2021"\n' > Cargo.toml
{
  echo "#[test] fn retries() { println!(\"$noise\"); }"
  for i in $(seq 20); do echo "#[test] fn basic_$i() {}"; done
  echo '#[test] #[ignore] fn later() {}'
  echo '#[test] fn total_adds_up() { assert_eq!(2, 3); }'
} > src/lib.rs
record cargo cargo test --offline

enter java/src/test/java && cd ../../..
plugin() { echo "<plugin><artifactId>$1</artifactId><version>$(ls /usr/share/maven-repo/org/apache/maven/plugins/$1 | grep -v x | tail -1)</version></plugin>"; }
cat > pom.xml <<END
<project><modelVersion>4.0.0</modelVersion><groupId>shop</groupId><artifactId>cart</artifactId><version>1</version>
<properties><maven.compiler.source>8</maven.compiler.source><maven.compiler.target>8</maven.compiler.target></properties>
<dependencies><dependency><groupId>junit</groupId><artifactId>junit</artifactId><version>4.x</version></dependency></dependencies>
<build><plugins>$(for name in resources compiler surefire; do plugin maven-$name-plugin; done)</plugins></build></project>
END
{
  echo 'import org.junit.*; public class CartTest {'
  echo "@Test public void retries() { System.out.println(\"$noise\"); }"
  for i in $(seq 20); do echo "@Test public void basic$i() {}"; done
  echo '@Ignore @Test public void later() {}'
  echo '@Test public void totalAddsUp() { Assert.assertEquals(3, 2); } }'
} > src/test/java/CartTest.java
record maven mvn --offline --batch-mode -Dmaven.repo.local=/usr/share/maven-repo test

enter cmake
{
  echo 'cmake_minimum_required(VERSION 3.16)'$'\n''project(cart NONE)'$'\n''enable_testing()'
  echo "add_test(NAME retries COMMAND echo \"$noise\")"
  echo 'add_test(NAME total_adds_up COMMAND sh -c "echo total: expected 3, got 2; exit 1")'
  for i in $(seq 20); do echo "add_test(NAME basic_$i COMMAND true)"; done
  echo 'add_test(NAME later COMMAND true)'$'\n''set_tests_properties(later PROPERTIES DISABLED ON)'
} > CMakeLists.txt
cmake . > /dev/null
record ctest ctest --output-on-failure
