// Embed mode, for a frame in a course page: `?embed` before the link's `#`.

export const IS_EMBEDDED = new URLSearchParams(location.search).has("embed");

export function pageUrl(hash: string): string {
  return location.origin + location.pathname + hash;
}

export function embedHtml(hash: string): string {
  const frame = document.createElement("iframe");
  frame.src = pageUrl(`?embed${hash}`);
  frame.title = "Offload Explorer";
  frame.width = "100%";
  frame.height = "720";
  frame.allow = "clipboard-write";
  frame.setAttribute("loading", "lazy");
  return frame.outerHTML;
}
