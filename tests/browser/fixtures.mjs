import { test as base, expect } from "@playwright/test";
import { App } from "./app.mjs";

export { expect };

/** Each test gets the app as it first opens, and fails on any error that the page logs. */
export const test = base.extend({
  app: async ({ page }, use) => {
    const app = await App.start(page);
    await use(app);
    expect(app.errors).toEqual([]);
  },
});

/** A counted loop, as clang writes it at -O0. */
export const counter = (name = "count", bound = 10) => `define i32 @${name}() {
entry:
  %i = alloca i32
  store i32 0, ptr %i
  br label %head
head:
  %now = load i32, ptr %i
  %more = icmp slt i32 %now, ${bound}
  br i1 %more, label %body, label %done
body:
  %old = load i32, ptr %i
  %next = add nsw i32 %old, 1
  store i32 %next, ptr %i
  br label %head
done:
  %result = load i32, ptr %i
  ret i32 %result
}
`;

export const repeat = (count, piece) =>
  Array.from({ length: count }, (_, index) => piece(index)).join("");

/** `blocks` blocks in a row, each of `rows` additions. */
export const chain = (blocks, rows) => {
  const row = (block) => (index) => `  %v${block}_${index} = add i32 %x, ${index}\n`;
  const block = (index) => `b${index}:\n${repeat(rows, row(index))}  br label %b${index + 1}\n`;
  return `define void @chain(i32 %x) {\n${repeat(blocks, block)}b${blocks}:\n  ret void\n}\n`;
};

/** C with `count` loops in a row, of nine lines and six blocks each. */
export function loops(count) {
  const loop = (n) => `  for (int i = 0; i < n; i++) {
    int t = a[i] * ${n + 2};
    if (t > best) {
      best = t;
    } else {
      sum += t;
    }
    count += ${n + 1};
  }
`;
  const start = "int f(int *a, int n) {\n  int sum = 0, best = 0, count = 0;\n";
  return `${start}${repeat(count, loop)}  return sum + best + count;\n}\n`;
}
