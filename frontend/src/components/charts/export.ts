/** Turns the charts inside an element into one image, with the words that a reader needs beside them. */
import fontUrl from "@fontsource-variable/inter/files/inter-latin-wght-normal.woff2?url";
import { FONT } from "@/theme";
import type { Ink } from "./figure";
import { loadPlotly } from "./plot";

export interface Words {
  title: string;
  sentence: string;
  warnings: string[];
  notes: string[];
}

interface Picture {
  svg: string;
  width: number;
  height: number;
}

export const FOR_THE_MOUSE = /(?:^|(?<=\.) )(?:Click a|Drag to) [^.]*\.|; zoom in for more/g;
const PADDING = 24;
const LONGEST_CANVAS_SIDE = 16_000;

function element(name: string, attributes: Record<string, string | number>, text = "") {
  const node = document.createElementNS("http://www.w3.org/2000/svg", name);
  for (const [key, value] of Object.entries(attributes)) node.setAttribute(key, String(value));
  node.textContent = text;
  return node;
}

/** SVG does not wrap text. A word that is longer than a line is broken. */
function wrap(text: string, font: string, width: number): string[] {
  const ruler = document.createElement("canvas").getContext("2d");
  if (!ruler) return [text];
  ruler.font = font;
  const fits = (line: string) => ruler.measureText(line.trimEnd()).width <= width;
  const lines = [""];
  for (const piece of text.split(/(?<= )/).flatMap((word) => (fits(word) ? [word] : [...word]))) {
    if (fits(lines.at(-1) + piece)) lines[lines.length - 1] += piece;
    else lines.push(piece);
  }
  return lines;
}

/** An image cannot load the page's font, so it carries a copy. */
async function fontFace() {
  const bytes = new Uint8Array(await (await fetch(fontUrl)).arrayBuffer());
  const data = btoa(Array.from(bytes, (byte) => String.fromCharCode(byte)).join(""));
  return `@font-face{font-family:"Inter Variable";font-weight:100 900;src:url(data:font/woff2;base64,${data})}`;
}

async function compose(root: HTMLElement, { title, sentence, warnings, notes }: Words, ink: Ink): Promise<Picture> {
  const Plotly = await loadPlotly();
  const pieces = [...root.querySelectorAll<HTMLElement>(".js-plotly-plot, [data-caption]")];
  const plots = pieces.filter((piece) => piece.matches(".js-plotly-plot"));
  if (!plots.length) throw new Error("There is no chart to export yet.");
  const inner = Math.max(...plots.map((plot) => plot.offsetWidth));
  const content: Element[] = [];
  let y = PADDING;

  function write(text: string, size: number, weight: number, fill: string) {
    for (const line of wrap(text, `${weight} ${size}px ${FONT}`, inner - 8)) {
      const look = { "font-family": FONT, "font-size": size, "font-weight": weight, fill };
      content.push(element("text", { x: PADDING, y: y + size, ...look }, line));
      y += Math.round(size * 1.45);
    }
    y += 6;
  }

  write(title, 18, 600, ink.text);
  write(sentence, 14, 400, ink.text);
  for (const piece of pieces) {
    if (!plots.includes(piece)) {
      write(piece.innerText.replaceAll(FOR_THE_MOUSE, ""), 12, 400, ink.dimmed);
      continue;
    }
    const url = await Plotly.toImage(piece, { format: "svg", width: piece.offsetWidth, height: piece.offsetHeight });
    const markup = decodeURIComponent(url.slice(url.indexOf(",") + 1));
    const group = element("g", { transform: `translate(${PADDING} ${y})` });
    group.append(new DOMParser().parseFromString(markup, "image/svg+xml").documentElement);
    content.push(group);
    y += piece.offsetHeight + 8;
  }
  for (const warning of warnings) write(warning, 12, 500, ink.text);
  for (const note of notes) write(note, 12, 400, ink.dimmed);

  const [width, height] = [inner + 2 * PADDING, y + PADDING - 6];
  const svg = element("svg", { width, height, viewBox: `0 0 ${width} ${height}`, role: "img" });
  svg.append(
    element("title", {}, title),
    element("desc", {}, sentence),
    element("style", {}, await fontFace()),
    element("rect", { width, height, fill: ink.paper }),
    ...content,
  );
  return { svg: new XMLSerializer().serializeToString(svg), width, height };
}

async function rasterise({ svg, width, height }: Picture): Promise<Blob> {
  const image = new Image();
  image.src = `data:image/svg+xml,${encodeURIComponent(svg)}`;
  await image.decode();
  const scale = Math.min(2, LONGEST_CANVAS_SIDE / height);
  const canvas = Object.assign(document.createElement("canvas"), { width: width * scale, height: height * scale });
  canvas.getContext("2d")?.drawImage(image, 0, 0, canvas.width, canvas.height);
  const blob = await new Promise<Blob | null>((resolve) => canvas.toBlob(resolve, "image/png"));
  if (!blob) throw new Error("The chart is too large for a PNG. Export it as SVG.");
  return blob;
}

export async function exportImage(root: HTMLElement, words: Words, ink: Ink, format: "png" | "svg"): Promise<Blob> {
  const picture = await compose(root, words, ink);
  return format === "png" ? rasterise(picture) : new Blob([picture.svg], { type: "image/svg+xml" });
}
