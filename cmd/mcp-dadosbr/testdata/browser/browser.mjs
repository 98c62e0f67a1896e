// This is what the tests of pages share: a Chromium that fails them on any error or request, and checks of a picture.
import assert from "node:assert/strict";
import { chromium } from "playwright-core";

/** These are the settings that the Go test passes. */
export const settings = JSON.parse(process.argv[2]);

export async function withPage(work) {
  const browser = await chromium.launch({ executablePath: settings.chromium });
  try {
    const page = await browser.newPage({ viewport: { width: 1000, height: 900 } });
    const faults = [];
    page.on("pageerror", (error) => faults.push(error.message));
    page.on("console", (message) => message.type() === "error" && faults.push(message.text()));
    page.on("dialog", (dialog) => faults.push(`a dialog: ${dialog.message()}`));
    await page.route(/^https?:/, (route) => {
      faults.push(`a request for ${route.request().url()}`);
      return route.abort();
    });
    await work(page);
    assert.deepEqual(faults, []);
  } finally {
    await browser.close();
  }
}

/** Fails if any two labels overlap, or one leaves its box, as the browser has laid them out. */
export async function wantNoOverlap(scope) {
  const faults = await scope.locator(".picture").evaluate((picture) => {
    const found = [];
    const labels = [...picture.querySelectorAll("text")].map((text) => {
      const { left, right, top, bottom, height } = text.getBoundingClientRect();
      // A line of text is taller than its letters.
      return { text, left, right, top: top + height / 8, bottom: bottom - height / 8 };
    });
    for (const [i, label] of labels.entries()) {
      const overlaps = (other) => label.left < other.right && other.left < label.right && label.top < other.bottom && other.top < label.bottom;
      const box = label.text.parentElement.querySelector(":scope > .shape")?.getBoundingClientRect();
      if (labels.slice(0, i).some(overlaps) || (box && (label.left < box.left || label.right > box.right))) {
        found.push(label.text.textContent);
      }
    }
    return labels.length === 0 ? ["there are no labels"] : found;
  });
  assert.deepEqual(faults, []);
}

export const viewOf = (scope) => scope.locator(".picture").getAttribute("viewBox");

export const backgroundOf = (scope) => scope.locator("body").evaluate((body) => getComputedStyle(body).backgroundColor);
