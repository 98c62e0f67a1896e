// This is a real identity provider on loopback, with a built-in form that logs in any name.
import { once } from "node:events";
import { createServer } from "node:http";
import Provider from "oidc-provider";

const server = createServer().listen(0, "127.0.0.1");
await once(server, "listening");
const issuer = `http://127.0.0.1:${server.address().port}`;
const provider = new Provider(issuer, {
  scopes: ["openid", "offline_access", "dadosbr"],
  clients: ["fresh", "expired"].map((id) => ({
    client_id: id,
    client_secret: "invented",
    grant_types: ["client_credentials"],
    redirect_uris: [],
    response_types: [],
  })),
  formats: {
    customizers: {
      jwt(_context, token, jwt) {
        if (token.clientId === "expired") jwt.payload.exp = jwt.payload.iat - 1;
      },
    },
  },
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
