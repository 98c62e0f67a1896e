// This drives the MCP App against the built server.
import assert from "node:assert/strict";
import { Client } from "@modelcontextprotocol/client";
import { StdioClientTransport } from "@modelcontextprotocol/client/stdio";
import { build } from "esbuild";
import { backgroundOf, settings, wantNoOverlap, withPage } from "./browser.mjs";

const mimeType = "text/html;profile=mcp-app";
const client = new Client({ name: "test-host", version: "1" }, { capabilities: { extensions: { "io.modelcontextprotocol/ui": { mimeTypes: [mimeType] } } } });
await client.connect(new StdioClientTransport({ command: settings.binary, env: process.env }));
const { tools } = await client.listTools();
const uri = tools.find((tool) => tool.name === "cnpj_links")._meta.ui.resourceUri;
const [resource] = (await client.readResource({ uri })).contents;
assert.equal(resource.mimeType, mimeType);
const host = await build({ entryPoints: ["host.mjs"], bundle: true, write: false });

await withPage(async (page) => {
  let calls = [];
  let refusing = false;
  await page.exposeFunction("callTool", (params) => {
    calls.push(params.arguments);
    return refusing ? Promise.reject(new Error("the user refused")) : client.callTool(params);
  });
  const app = page.frameLocator("iframe");
  const companies = app.locator(".picture .box.company");
  const show = async (input, { capabilities = { serverTools: {} }, textOnly = false } = {}) => {
    calls = [];
    const result = await client.callTool({ name: "cnpj_links", arguments: input });
    await page.goto("about:blank");
    await page.addScriptTag({ content: host.outputFiles[0].text });
    const passed = textOnly ? { content: result.content } : result;
    await page.evaluate((args) => window.showApp(...args), [resource.text, input, passed, capabilities]);
  };

  // It draws, and a hostile name stays text.
  await show({ cnpjs: settings.bidders });
  await app.getByText("Um clique").waitFor();
  assert.equal(await companies.count(), 2);
  await app.locator(`.box[data-id="${settings.bidders[0]}"]`).click();
  await app.getByText("Nenhuma outra empresa").waitFor();
  assert.match(await app.locator("section:visible").innerText(), /<IMG SRC=X ONERROR=/);
  assert.equal(await app.locator("img").count(), 0);

  // A click on a person brings their other companies, and can be undone.
  await app.locator(".picture .box.person", { hasText: "DONA DE MUITAS" }).click();
  await app.getByText("Mais 58 empresa(s)").waitFor();
  assert.equal(await companies.count(), 60);
  assert.match(await app.locator("section:visible").innerText(), /DONA DE MUITAS/);
  assert.ok(calls.some((args) => args.drawing && args.cursor), "so large a drawing should take several pages");
  await wantNoOverlap(app);
  const fits = await app.locator("html").evaluate((root) => new Promise((done) => setTimeout(() => done(root.scrollHeight <= window.innerHeight + 1), 300)));
  assert.ok(fits, "the frame should have grown with the page");
  await app.getByRole("button", { name: "Desfazer" }).click();
  await companies.nth(2).waitFor({ state: "detached" });

  // A call that fails says so, and leaves the picture.
  refusing = true;
  await app.locator(`.box[data-id="${settings.bidders[1]}"]`).press("Enter");
  await app.getByRole("alert").getByText(/A expansão falhou.*the user refused/).waitFor();
  assert.equal(await companies.count(), 2);
  refusing = false;

  // It follows the host's theme, and ends when told to.
  const light = await backgroundOf(app);
  await page.evaluate(() => window.bridge.setHostContext({ theme: "dark" }));
  await app.locator('html[style*="dark"]').waitFor();
  assert.notEqual(await backgroundOf(app), light);
  await page.evaluate(() => window.bridge.teardownResource({}));

  await show({ cnpjs: settings.bidders }, { textOnly: true });
  await companies.first().waitFor();

  await show({ cnpjs: ["123"] });
  await app.getByRole("alert").getByText(/nada se pode concluir.*CNPJ number 1/).waitFor();

  await show({ cnpjs: settings.bidders }, { capabilities: {} });
  await app.getByRole("alert").getByText("veja a resposta em texto").waitFor();
  assert.deepEqual(calls, []);
});

// The Go test compares this with what a client without Apps gets.
const result = await client.callTool({ name: "cnpj_links", arguments: { cnpjs: settings.bidders } });
console.log(result.content[0].text);
await client.close();
