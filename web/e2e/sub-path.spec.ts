import { once } from "node:events";
import { createServer, request } from "node:http";
import type { AddressInfo } from "node:net";
import { test as base, expect } from "./fixtures";
import { button, submitAccount } from "./fixtures/forms";

const PREFIX = "/tools/planroom";

/** The server is behind a proxy that serves nothing outside the prefix, and strips it. */
const test = base.extend<{ publicUrl: string }>({
  isolation: "own",
  publicUrl: async ({ server }, use) => {
    const proxy = createServer((incoming, outgoing) => {
      const { url = "", method, headers } = incoming;
      if (!url.startsWith(PREFIX)) return void outgoing.writeHead(404).end();
      const onward = request(server.url + url.slice(PREFIX.length), { method, headers }, (answer) =>
        answer.pipe(outgoing.writeHead(answer.statusCode ?? 502, answer.headers)),
      );
      incoming.pipe(onward).on("error", () => outgoing.destroy());
    });
    await once(proxy.listen(0, "127.0.0.1"), "listening");
    await use(`http://127.0.0.1:${(proxy.address() as AddressInfo).port}${PREFIX}`);
    proxy.close().closeAllConnections();
  },
});

test("under a sub-path, scripts, routes and the API all stay below it", async ({
  page,
  server,
  account,
  publicUrl,
}) => {
  await account("alice");
  await server.stop();
  await server.start({ PLANROOM_PUBLIC_URL: publicUrl });

  await page.goto(`${publicUrl}/settings/account`);
  await submitAccount(page, "Sign in", "alice");
  await page.getByRole("link", { name: "API tokens" }).click();
  await expect(page.getByRole("button", { name: "Revoke tests" })).toBeVisible();
  await expect(page).toHaveURL(`${publicUrl}/settings/tokens`);

  await button(page, "Account: alice").click();
  await page.getByRole("menuitem", { name: "Sign out" }).click();
  await expect(page).toHaveURL(`${publicUrl}/sign-in`);
});
