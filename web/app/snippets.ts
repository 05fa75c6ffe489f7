// The markup that puts a figure in someone's notes. See docs/embedding.md.
import type { Link } from "../core/link";

/** Text that HTML, Markdown and the templates of Jekyll, Hugo and mdBook all leave alone. */
function escaped(text: string, special: RegExp): string {
  const named: Record<string, string> = { "&": "&amp;", "<": "&lt;", '"': "&quot;" };
  return text.replace(special, (char) => named[char] ?? `&#${char.charCodeAt(0)};`);
}

const inAttribute = (text: string): string => escaped(text, /[&<>"`{\n]/g);
/** In Markdown a blank line would end the HTML, and in reveal.js `---` the slide. */
const inPre = (text: string): string =>
  escaped(text, /[&<`]|\{(?=[{%#])|\n(?=[^\S\n]*\n|---|[Nn]otes?:)/g);

/** As the element reads it. */
const tidy = (source: string): string => source.replace(/\r\n?/g, "\n").trimEnd();

function tag(name: string, attributes: Record<string, string | undefined>, prefix = ""): string {
  const written = Object.entries(attributes).map(([key, value]) =>
    value === undefined ? "" : ` ${prefix}${key}${value && `="${inAttribute(value)}"`}`,
  );
  return `<${name}${written.join("")}>`;
}

/** `app` is the app's address. No one else can reach one that is a file. */
function script(app: URL): string {
  const isHosted = app.protocol !== "file:";
  const src = isHosted ? new URL("phiscope.js", app).href : "phiscope.js";
  return `${tag("script", { src, "data-app": isHosted ? app.href : undefined })}</script>`;
}

export function asElement({ source, ...attributes }: Link, app: URL): string {
  const figure = `${tag("phi-scope", attributes)}<pre>\n${inPre(tidy(source))}\n</pre></phi-scope>`;
  return `${script(app)}\n${figure}\n`;
}

export function asMarkdown({ source, ...attributes }: Link, app: URL): string {
  const text = tidy(source);
  // Nothing can be escaped in a fence, and templates and slides look inside it.
  const suitsFence = !/\{[{%#]|<\/|<!--|<script|```|^(---|notes?:)/im.test(text);
  const start = tag('div class="phiscope"', attributes, "data-");
  // `markdown` is for MkDocs, and means nothing to the others.
  const figure = suitsFence
    ? `${start.slice(0, -1)} markdown>\n\n\`\`\`${attributes.language ?? ""}\n${text}\n\`\`\`\n`
    : `${start}<pre>\n${inPre(text)}\n</pre>`;
  return `${script(app)}\n\n${figure}\n</div>\n`;
}

export function asFrame(fragment: string, height: number, app: URL): string {
  const src = new URL(`embed.html${fragment}`, app).href;
  const attributes = { src, title: "Phiscope figure", width: "100%", height: `${height}` };
  return `${tag("iframe", { ...attributes, loading: "lazy", style: "border: 0" })}</iframe>\n`;
}
