// Hands a file to the browser's downloads.

const RELEASE_MS = 60_000;

export function saveFile(name: string, contents: BlobPart, type = "text/plain"): void {
  const link = document.createElement("a");
  link.href = URL.createObjectURL(new Blob([contents], { type }));
  link.download = name;
  link.click();
  setTimeout(URL.revokeObjectURL, RELEASE_MS, link.href);
}
