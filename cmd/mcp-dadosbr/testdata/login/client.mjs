// This takes the official client from a 401, through a login, to a tool call. It prints the reply and the token.
import assert from "node:assert/strict";
import { Client, StreamableHTTPClientTransport, UnauthorizedError } from "@modelcontextprotocol/client";

const settings = JSON.parse(process.argv[2]);
// Nothing listens here: the login is read from the redirect.
const redirectUrl = "http://127.0.0.1:1/callback";

const saved = {};
const save = (name) => (value) => {
  saved[name] = value;
};
const authProvider = {
  redirectUrl,
  clientMetadata: { client_name: "test", redirect_uris: [redirectUrl], token_endpoint_auth_method: "none" },
  clientInformation: () => saved.client,
  saveClientInformation: save("client"),
  tokens: () => saved.tokens,
  saveTokens: save("tokens"),
  codeVerifier: () => saved.verifier,
  saveCodeVerifier: save("verifier"),
  discoveryState: () => saved.discovery,
  saveDiscoveryState: save("discovery"),
  redirectToAuthorization: save("page"),
};

/** Does what the user does in a browser, and returns the parameters that come back to the client. */
async function logIn(start) {
  const cookies = new Map();
  const forms = [{ prompt: "login", login: settings.user }, { prompt: "consent" }];
  let address = new URL(start);
  while (!address.href.startsWith(redirectUrl)) {
    const form = address.pathname.startsWith("/interaction/") ? new URLSearchParams(forms.shift()) : undefined;
    const headers = { cookie: [...cookies.values()].join("; ") };
    const response = await fetch(address, { method: form ? "POST" : "GET", body: form, headers, redirect: "manual" });
    assert.ok(response.headers.has("location"), await response.text());
    for (const cookie of response.headers.getSetCookie()) {
      cookies.set(cookie.split("=")[0], cookie.split(";")[0]);
    }
    address = new URL(response.headers.get("location"), address);
  }
  return address.searchParams;
}

const newClient = () => new Client({ name: "test", version: "1" }, { versionNegotiation: { mode: settings.mode } });
const newTransport = () => new StreamableHTTPClientTransport(new URL(settings.url), { authProvider });

const refused = newTransport();
await assert.rejects(newClient().connect(refused), UnauthorizedError);
await refused.finishAuth(await logIn(saved.page));

const client = newClient();
await client.connect(newTransport());
const result = await client.callTool({ name: settings.tool, arguments: settings.arguments });
await client.close();
console.log(JSON.stringify({ reply: result.structuredContent, token: saved.tokens.access_token }));
