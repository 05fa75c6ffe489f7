// A picture as a file of its own, in the theme and the typefaces of the page.
import styles from "../../../crate/figure/src/figure.css?inline";
import { wrap } from "../../core/calls";
import fonts from "../fonts.css?inline";
import type { Printer } from "./printer";
import PrinterWorker from "./printer?worker&inline";

const SVG = { type: "image/svg+xml" };
/** Pixels of a PNG for each of the figure's, which is 288 to the inch. */
const DENSITY = 3;
/** What the canvas of every browser can hold. */
const [MAX_SIDE, MAX_AREA] = [16_384, 64e6];

function styled(markup: string, faces = ""): string {
  const tokens = getComputedStyle(document.documentElement);
  // Only browsers know CSS variables.
  const resolve = (text: string): string =>
    text.replace(/var\((--[\w-]+)\)/g, (_, name: string) => tokens.getPropertyValue(name));
  const paper = resolve('<rect x="-0.5" y="-0.5" width="100%" height="100%" fill="var(--bg)"/>');
  const head = `<style><![CDATA[${resolve(styles)}]]></style>${faces}${paper}`;
  const start = markup.indexOf(">") + 1;
  return markup.slice(0, start) + head + markup.slice(start);
}

export async function toSvg(markup: string): Promise<Blob> {
  const worker = new PrinterWorker();
  const svg = wrap<Printer>(worker).portable(styled(markup));
  return new Blob([await svg.finally(() => worker.terminate())], SVG);
}

export async function toPng(markup: string): Promise<Blob> {
  const image = new Image();
  image.src = URL.createObjectURL(new Blob([styled(markup, `<style>${fonts}</style>`)], SVG));
  await image.decode().finally(() => URL.revokeObjectURL(image.src));
  const { naturalWidth: width, naturalHeight: height } = image;
  const scale = Math.min(
    DENSITY,
    MAX_SIDE / Math.max(width, height),
    Math.sqrt(MAX_AREA / (width * height)),
  );
  if (scale < 0.5) throw new Error("This figure is too large to read in a PNG. Export it as SVG.");
  const canvas = new OffscreenCanvas(Math.floor(width * scale), Math.floor(height * scale));
  canvas.getContext("2d")?.drawImage(image, 0, 0, canvas.width, canvas.height);
  return canvas.convertToBlob();
}

export function download(name: string, file: Blob): void {
  const href = URL.createObjectURL(file);
  Object.assign(document.createElement("a"), { href, download: name }).click();
  setTimeout(() => URL.revokeObjectURL(href), 60_000);
}
