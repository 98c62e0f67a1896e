// This is a real identity provider on loopback, with a built-in form that logs in any name.
import { once } from "node:events";
import { createServer } from "node:http";
import Provider from "oidc-provider";

const server = createServer().listen(0, "127.0.0.1");
await once(server, "listening");
const issuer = `http://127.0.0.1:${server.address().port}`;
const provider = new Provider(issuer, {
  scopes: ["openid", "offline_access", "dadosbr"],
  // Each of these clients is named for how many seconds its tokens last.
  clients: ["1", "600"].map((id) => ({
    client_id: id,
    client_secret: "invented",
    grant_types: ["client_credentials"],
    redirect_uris: [],
    response_types: [],
  })),
  ttl: { ClientCredentials: (_context, _token, client) => Number(client.clientId) },
  features: {
    registration: { enabled: true },
    clientCredentials: { enabled: true },
    resourceIndicators: {
      getResourceServerInfo: (_context, audience) => ({ scope: "dadosbr", audience, accessTokenFormat: "jwt" }),
    },
  },
});
server.on("request", provider.callback());
console.log(`issuer ${issuer}`);
