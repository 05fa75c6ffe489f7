// A link's fragment: `#v1.`, the figure as JSON, deflated and in base64url, and `Z`.
// Links are kept for years, so what this reads must never narrow. See docs/embedding.md.
import { ATTRIBUTES, type Attributes, toAttributes } from "./attributes";
import type { Session } from "./session";

export interface Link extends Attributes {
  source: string;
}

/** What a link may hold, and what it may expand to. Firefox takes no longer address. */
const MOST_CHARACTERS = 1_000_000;
const MOST_MEGABYTES = 8;
/** A piece expands a thousandfold at most. */
const PIECE = 1024;

/** What the session shows. */
export function linkOf(session: Session): Link | undefined {
  const [place, picture] = [session.place(), session.picture.value];
  if (!place || !picture) return undefined;
  const { reading, ignored } = picture;
  // Even one that was recognised, as a later release may recognise another.
  const { language } = reading.outline;
  // What is left over from another view or text would open with a complaint.
  const counts = (name?: string): boolean => ignored.every(({ control }) => control !== name);
  // A lecturer who has tried a question must not hand out its answer.
  const choices = Object.entries(place.choices).filter(
    ([name]) => counts(name) && !/^(answer|stage):/.test(name),
  );
  const pick = (counts() && place.pick) || undefined;
  const attributes = toAttributes({ ...place, pick, choices: Object.fromEntries(choices) });
  return { language, ...attributes, source: reading.source.text };
}

export async function toFragment(link: Link): Promise<string> {
  const json = new Blob([JSON.stringify(link)]);
  const tooLong = new Error("This source is too long for a link. Cut it down to one function.");
  if (json.size > MOST_MEGABYTES * 2 ** 20) throw tooLong;
  const packed = json.stream().pipeThrough(new CompressionStream("deflate"));
  const bytes = new Uint8Array(await new Response(packed).arrayBuffer());
  const base64 = btoa(Array.from(bytes, (byte) => String.fromCharCode(byte)).join(""));
  if (base64.length > MOST_CHARACTERS) throw tooLong;
  // It ends in a letter, as chat and Markdown drop the punctuation at the end of an address.
  return `#v1.${base64.replaceAll("+", "-").replaceAll("/", "_").replaceAll("=", "")}Z`;
}

/** Nothing if the fragment is not a link at all. The error is for the reader. */
export async function fromFragment(fragment: string): Promise<Link | undefined> {
  const [, version, body = ""] = /^#v(\d+)(?:\.([\w-]*)|$)/.exec(fragment) ?? [];
  if (!version) return undefined;
  if (version !== "1") throw new Error("This link was made by a newer Phiscope than this one.");
  const tooLarge = new Error(
    `This link holds more than ${MOST_MEGABYTES} MB, so it was not opened.`,
  );
  try {
    const binary = atob(body.slice(0, -1).replaceAll("-", "+").replaceAll("_", "/"));
    const fields = JSON.parse(await inflate(binary, tooLarge));
    const names = ["source", ...ATTRIBUTES].filter((name) => typeof fields[name] === "string");
    if (names[0] === "source") return Object.fromEntries(names.map((n) => [n, fields[n]])) as Link;
  } catch (error) {
    if (error === tooLarge) throw error;
  }
  throw new Error("This link is cut off or damaged. Copy all of it, or ask for it again.");
}

async function inflate(binary: string, tooLarge: Error): Promise<string> {
  let [read, size] = [0, 0];
  const pieces = new ReadableStream({
    pull(stream) {
      const piece = binary.slice(read, read + PIECE);
      read += PIECE;
      if (piece) stream.enqueue(Uint8Array.from(piece, (byte) => byte.charCodeAt(0)));
      else stream.close();
    },
  });
  const reader = pieces.pipeThrough(new DecompressionStream("deflate")).getReader();
  const parts: BlobPart[] = [];
  for (;;) {
    const { value } = await reader.read();
    if (!value) return new Blob(parts).text();
    parts.push(value);
    size += value.length;
    if (size > MOST_MEGABYTES * 2 ** 20) throw tooLarge;
  }
}
