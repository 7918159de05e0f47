// A real OpenID provider on loopback, whose login form takes any name.
// Arguments: the module's path, the port, and the client's redirect address.
const [modulePath, port, callback] = process.argv.slice(2);
const { default: Provider } = await import(modulePath);

const provider = new Provider(`http://127.0.0.1:${port}`, {
  clients: [{ client_id: "sparkgauge", client_secret: "test-client-secret", redirect_uris: [callback] }],
  pkce: { required: () => true },
  claims: { profile: ["preferred_username"] },
  conformIdTokenClaims: false,
  findAccount: (_, id) => ({ accountId: id, claims: () => ({ sub: id, preferred_username: id }) }),
});
// Its own forms ask for a font from the internet.
provider.use(async (context, next) => {
  await next();
  if (typeof context.body === "string") context.body = context.body.replace(/@import url\(.*?\);/, "");
});
provider.listen(Number(port), "127.0.0.1");
