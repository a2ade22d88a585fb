/** Saves a file, named after the words of a title. */
export function download(blob: Blob, title: string, extension: string) {
  const stem = title.match(/[\p{L}\p{N}]+/gu)?.join("-") ?? "figure";
  const href = URL.createObjectURL(blob);
  Object.assign(document.createElement("a"), {
    href,
    download: `${stem.slice(0, 80).toLowerCase()}.${extension}`,
  }).click();
  setTimeout(() => URL.revokeObjectURL(href), 60_000);
}
