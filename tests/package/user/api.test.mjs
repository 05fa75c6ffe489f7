// Runs in a project that has installed the package.
import assert from "node:assert/strict";
import { test } from "node:test";
import { analyze, SourceError } from "phiscope";

const COUNTER = `define void @f() {
entry:
  %i = alloca i32
  store i32 0, ptr %i
  br label %head
head:
  %old = load i32, ptr %i
  %new = add i32 %old, 1
  store i32 %new, ptr %i
  %more = icmp slt i32 %new, 10
  br i1 %more, label %head, label %done
done:
  ret void
}`;

const count = async (...call) => (await analyze(...call)).functions[0].loops[0].backedge_taken;
const failure = (...call) => analyze(...call).then(assert.fail, (error) => error);

test("each language is recognised", async () => {
  const bril = `@main {
    i: int = const 0; one: int = const 1; ten: int = const 10;
    .head: i: int = add i one; more: bool = lt i ten; br more .head .done;
    .done: ret; }`;
  const c = "void f(void) { for (int i = 0; i < 9; i++); }";
  const notation = "i := 0\nL: i := i + 1\nif i < 10 goto L";
  for (const source of [COUNTER, bril, c, notation]) assert.equal((await count(source)).expr, "9");
});

test("the options are the command line's", async () => {
  assert.equal(await count(COUNTER, { promote: false }), null);
  const source = "void g(void) {}\nvoid f(int n) { for (int i = 0; i < n; i++); }";
  assert.equal((await count(source, { function: "f" })).expr, "(0 smax %n)");
  assert.equal((await count(source, { function: "f", assume: "n > 0" })).expr, "%n");
  assert.ok((await failure(source, { language: "llvm" })) instanceof SourceError);
});

test("a fault has its place, whatever the line endings", async () => {
  for (const end of ["\n", "\r\n", "\r"]) {
    const lines = ["// φ 😀", "int good(void) { return 1; }", "int bad(void) { return 1 + ; }"];
    const source = lines.join(end);
    const error = await failure(source, { language: "c" });
    const [{ from, to, line, column }] = error.diagnostics;
    assert.deepEqual([source.slice(from, to), line, column], [";", 3, 28]);
    assert.match(error.message, /^3:28: expected/);
    assert.equal(error.partial.functions[0].name, "good");
  }
});

test("a wrong call says what is wrong, and the next call works", async () => {
  const calls = [
    [[Buffer.from(COUNTER)], /must be a string/],
    [[COUNTER, "llvm"], /options must be an object/],
    [[COUNTER, null], /options must be an object/],
    [[COUNTER, { lang: "llvm" }], /no keys but language/],
    [[COUNTER, { language: "rust" }], /no language `rust`/],
    [[COUNTER, { function: "g" }], /no function `g`/],
    [[COUNTER, { assume: "q > 0" }], /cannot assume that in `f`/],
    [["This is not a program."], /^1:/],
  ];
  for (const [call, message] of calls) assert.match((await failure(...call)).message, message);
  assert.equal((await count(COUNTER)).expr, "9");
});
