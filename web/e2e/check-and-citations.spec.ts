// A plan is checked and signed off, and then a commit changes the code that it cites.

import type { ReviewCopy } from "../src/protocol/generated";
import { test as base, createRoom, expect, expectPresentable, say } from "./fixtures";
import { openPlan, writePlan } from "./fixtures/plan";
import { CodeHost } from "./fixtures/workspace";

const test = base.extend<{ code: CodeHost }>({
  isolation: "own",
  // biome-ignore lint/correctness/noEmptyPattern: Playwright reads the needs from this pattern.
  code: async ({}, use) => {
    const code = await CodeHost.start();
    await use(code);
    await code.stop();
  },
  settings: ({ code }, use) => use({ PLANROOM_CONFIG: code.config }),
});

const TAX = "pub fn tax(net: u32) -> u32 {\n    net * 19 / 100\n}\n";
const WORRY = "Old invoices must keep their rate";

test("a check's findings are comments, and a change to cited code shows after sign-off", async ({
  member,
  model,
  code,
}) => {
  await code.commit("src/tax.rs", TAX);
  const alice = await member("alice");
  const { page, api, handle } = alice;
  const room = await createRoom(alice);
  await api.call("PUT", `${room.path}/workspace`, { source: { kind: "git", url: code.url } });
  await writePlan(alice, room, "# Tax\n\nRaise the rate in src/tax.rs:1-3 on a date TBD.\n");
  await say(alice, room, WORRY);
  const { pane, editor } = await openPlan(alice, room);
  const dialog = page.getByRole("dialog");

  await pane.getByRole("button", { name: "Sign-off" }).click();
  await dialog.getByRole("button", { name: "Check the plan" }).click();
  await expect(dialog).toContainText("Reading the plan…");
  (await model.next()).finish('{"items": []}');
  const items = [{ said: WORRY, quote: "Raise the rate", why: "All change.", verdict: "dropped" }];
  (await model.next()).finish(JSON.stringify({ items }));
  await expect(dialog).toContainText("made 2 comments");
  await expectPresentable(page, "check");
  await dialog.getByRole("button", { name: "Show 2 open findings" }).click();
  const concern = pane.getByRole("article", { name: "Finding: Dropped concern" });
  await expect(concern).toContainText(WORRY);
  await concern.getByRole("link", { name: "Go to the message" }).click();
  await expect(page).toHaveURL(/\?at=\d+$/);
  await concern.getByRole("button", { name: "Resolve" }).click();
  await expect(concern).toBeHidden();

  await api.call("POST", `${room.path}/sign-off/reviewers`, { handles: [handle] });
  const { digest } = await api.call<ReviewCopy>("GET", `${room.path}/sign-off/copy`);
  await api.call("PUT", `${room.path}/sign-off/review`, { verdict: "approve", digest });
  await code.commit("src/tax.rs", `// Tax\n${TAX.replace("19", "21")}`);
  await api.call("POST", `${room.path}/workspace/refresh`);
  await expect(pane).toContainText("1 cited place changed since sign-off");
  await expect(pane.getByRole("button", { name: /^Signed off/ })).toBeVisible();
  const citation = editor.locator('[data-citation="src/tax.rs:2-4"]');
  await expect(citation).toHaveCSS("text-decoration-style", "wavy");
  await pane.getByRole("button", { name: "Show the diffs" }).click();
  await expect(dialog.locator("ins")).toHaveText("21");
  // The inbox's link brings the plan back if it is folded away.
  await page.keyboard.press("Escape");
  await page.getByRole("button", { name: "Hide the plan" }).click();
  await page.goto(`${room.path}?cited=1`);
  await expect(dialog.locator("ins")).toHaveText("21");
  await expectPresentable(page, "cited-changes");
  await dialog.getByRole("button", { name: "Mark as seen for everyone" }).click();
  await expect(dialog).toBeHidden();
  await expect(citation).toHaveCSS("text-decoration-style", "solid");
});
