// This drives the picture of a report, on screen and in print, and saves what it looks like into settings.out.
import assert from "node:assert/strict";
import { pathToFileURL } from "node:url";
import { backgroundOf, settings, viewOf, wantNoOverlap, withPage } from "./browser.mjs";

await withPage(async (page) => {
  await page.goto(pathToFileURL(settings.report).href);
  await page.locator(".controls").waitFor();
  await wantNoOverlap(page);
  await page.locator("link-graph").screenshot({ path: `${settings.out}.png` });
  await page.pdf({ path: `${settings.out}.pdf`, preferCSSPageSize: true });

  // A click, or the keyboard, shows a box's record and findings.
  const panel = page.locator("link-graph section:visible");
  const flagged = page.locator(".picture .box.company.grave").first();
  await flagged.click();
  assert.match(await panel.innerText(), /ATIVA[\s\S]*Sanção que restringe contratar/);
  await page.keyboard.press("Escape");
  assert.equal(await panel.count(), 0);
  await page.keyboard.press("Tab");
  await page.keyboard.press("Enter");
  assert.equal(await panel.count(), 1);

  const whole = await viewOf(page);
  const views = new Set([whole]);
  for (const key of ["+", "ArrowRight"]) {
    await page.keyboard.press(key);
    views.add(await viewOf(page));
  }
  await page.keyboard.press("0");
  assert.equal(await viewOf(page), whole);
  await flagged.hover();
  const { x, y } = await flagged.boundingBox();
  await page.mouse.down();
  await page.mouse.move(x - 40, y - 20, { steps: 3 });
  await page.mouse.up();
  views.add(await viewOf(page));
  assert.equal(views.size, 4, "each key and the drag should move the view");

  // The filters hide lines, and redraw them for another day. A straight line has no width, so its class is asked for.
  const lines = (look) => page.locator(`.picture .line${look}:not(.filtered)`).count();
  assert.ok((await lines(".ended")) > 0 && (await lines(".shared")) > 0);
  await page.getByLabel("Vínculos").selectOption("strong");
  assert.equal(await lines(":not(.held)"), 0);
  await page.getByLabel("Vínculos").selectOption("weak");
  await page.getByLabel("Data", { exact: true }).fill(settings.historyFrom);
  assert.equal(await lines(".ended"), 0);
  assert.equal(await page.locator(".unreached").isVisible(), false);
  await page.getByLabel("Data", { exact: true }).fill("2020-01-01");
  assert.equal(await page.locator(".unreached").isVisible(), true);
  await page.getByLabel("só os que valiam").check();
  assert.equal(await lines(".later"), 0);

  const light = await backgroundOf(page);
  await page.emulateMedia({ colorScheme: "dark" });
  assert.notEqual(await backgroundOf(page), light);
  await page.locator("link-graph").screenshot({ path: `${settings.out}-dark.png` });

  // Paper gets the whole picture, in black on white, whatever the screen showed.
  await page.pdf();
  assert.deepEqual([await viewOf(page), await page.locator(".filtered").count()], [whole, 0]);
  await page.emulateMedia({ media: "print" });
  assert.equal(await backgroundOf(page), light);
  await wantNoOverlap(page);
});
