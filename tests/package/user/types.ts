// Must compile in a project that has installed the package, with neither Node's types nor the DOM's.
import { analyze, type Report, SourceError } from "phiscope";
import "phiscope/element";

const report: Report = await analyze("", { language: "c" });
export const count: string | undefined = report.functions[0]?.loops[0]?.backedge_taken?.expr;
export const range: [string, string] | null | undefined = report.functions[0]?.values[0]?.range;
export const line = (error: unknown): number =>
  error instanceof SourceError ? error.diagnostics[0].line : 0;

// @ts-expect-error: there is no such language
await analyze("", { language: "rust" });
// @ts-expect-error: the entry has no immediate dominator
export const idom: string | undefined = report.functions[0]?.blocks[0]?.idom;
