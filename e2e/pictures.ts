// Reading and clicking the page's pictures. Places count from the picture's top left element.

import type { Locator } from "@playwright/test";

export function colourAt(picture: Locator, x: number, y: number): Promise<number[]> {
  return picture.locator("canvas").evaluate(
    (canvas: HTMLCanvasElement, at) => {
      return [...(canvas.getContext("2d")?.getImageData(at.x, at.y, 1, 1).data ?? [])];
    },
    { x, y },
  );
}

export async function clickElement(picture: Locator, x: number, y: number): Promise<void> {
  await picture.scrollIntoViewIfNeeded();
  const place = await picture.locator("canvas").evaluate(
    (canvas: HTMLCanvasElement, at) => {
      const { left, top, width, height } = canvas.getBoundingClientRect();
      const across = left + ((at.x + 0.5) * width) / canvas.width;
      return { across, down: top + ((at.y + 0.5) * height) / canvas.height };
    },
    { x, y },
  );
  await picture.page().mouse.click(place.across, place.down);
}
