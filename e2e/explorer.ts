// The page as a user sees it. Every test also fails on a script error, a breach of the content
// security policy, or a request to another origin.

import { readFileSync } from "node:fs";
import { join } from "node:path";
import { deflateRawSync } from "node:zlib";
import { test as base, expect, type Locator, type Page, type Worker } from "@playwright/test";
import { command, scratchFolder, succeeds } from "../src/driver/testing/commands.ts";
import { startServer } from "../src/driver/testing/server.ts";

export function linkTo(workspace: object): string {
  return `#v1/${deflateRawSync(JSON.stringify(workspace)).toString("base64url")}`;
}

export class Explorer {
  readonly page: Page;
  readonly url: string;
  /** What fails the test at its end. A test that provokes some takes them out. */
  readonly faults: string[] = [];

  constructor(page: Page, url: string) {
    this.page = page;
    this.url = url;
  }

  get status(): Locator {
    return this.page.getByRole("status", { name: "Validation" });
  }

  region(name: "Pipeline" | "Loop nest" | "Host code" | "Kernels" | "Difference"): Locator {
    return this.page.getByRole("region", { name });
  }

  button(name: string): Locator {
    return this.page.getByRole("button", { name });
  }

  async open(hash = ""): Promise<void> {
    await this.page.goto(this.url + hash);
    await this.page.locator(".monaco-editor").first().waitFor({ state: "attached" });
  }

  /** The newest worker in that role. */
  async worker(role: "compile" | "validate"): Promise<Worker> {
    for (const worker of this.page.workers().toReversed()) {
      if ((await worker.evaluate(() => self.name)) === role) {
        return worker;
      }
    }
    throw new Error(`there is no ${role} worker`);
  }

  /** Runs a script first in each validate worker that starts from now on. */
  async patchValidator(script: string): Promise<void> {
    await this.page.context().route(/validate-.*\.js$/, async (route) => {
      const response = await route.fetch();
      const body = script + (await response.text());
      await route.fulfill({ response, body });
    });
  }

  switchOffWebGpu(): Promise<void> {
    return this.patchValidator("delete WorkerNavigator.prototype.gpu;");
  }

  /** The text of `kernels.cl` in the zip. */
  async downloadKernels(): Promise<string> {
    let text = "";
    await this.withDownload(async (project) => {
      text = readFileSync(join(project, "kernels.cl"), "utf8");
    });
    return text;
  }

  /** Replaces all the text of a pane. */
  async paste(text: string, pane: "Pipeline" | "Kernels" = "Pipeline"): Promise<void> {
    await this.region(pane).locator(".view-lines").click();
    await this.page.evaluate((copied) => navigator.clipboard.writeText(copied), text);
    await this.page.keyboard.press("ControlOrMeta+A");
    await this.page.keyboard.press("ControlOrMeta+V");
  }

  /** Waits for the verdict, and shows its explanation if it is not the one expected. */
  async expectVerdict(verdict: string | RegExp): Promise<void> {
    await expect(this.status).not.toHaveAttribute("data-verdict", "pending");
    await expect(this.status, await this.status.innerText()).toHaveAttribute(
      "data-verdict",
      verdict,
      { timeout: 20_000 },
    );
  }

  async expectPassOnWebGpu(verdict: string | RegExp = "exact"): Promise<void> {
    await this.expectVerdict(verdict);
    await expect(this.status).toHaveAttribute("data-device", "webgpu");
  }

  /** Downloads the zip, and hands over the folder that it unpacks to. */
  async withDownload(use: (project: string) => Promise<void>): Promise<void> {
    const { path, remove } = scratchFolder();
    try {
      const [download] = await Promise.all([
        this.page.waitForEvent("download"),
        this.button("Download").click(),
      ]);
      expect(download.suggestedFilename()).toMatch(/\.zip$/);
      await succeeds(command(path, "unzip", await download.path()));
      await use(path);
    } finally {
      remove();
    }
  }
}

export const test = base.extend<{ explorer: Explorer; site: string }, { served: string }>({
  served: [
    async ({ browser: _ }, use) => {
      const { url, stop } = await startServer();
      await use(url);
      stop();
    },
    { scope: "worker" },
  ],
  site: ({ served }, use) => use(served),
  explorer: async ({ page, context, site }, use) => {
    const explorer = new Explorer(page, site);
    const { faults } = explorer;
    context.on("weberror", (event) => faults.push(`${event.error().stack}`));
    context.on("console", (message) => message.type() === "error" && faults.push(message.text()));
    context.on("request", (request) => {
      if (!request.url().startsWith(site) && !request.url().startsWith("blob:")) {
        faults.push(`request for ${request.url()}`);
      }
    });
    await use(explorer);
    expect(faults).toEqual([]);
  },
});
