// A room that reads, cites and researches real code, runs a command on a real SSH host, and
// learns of a commit that changes what its plan cites.

import { existsSync } from "node:fs";
import { join } from "node:path";
import type { Locator } from "@playwright/test";
import type { ReviewCopy } from "../src/protocol/generated";
import {
  test as base,
  createRoom,
  expect,
  expectAccessible,
  expectPresentable,
  say,
} from "./fixtures";
import { openPlan, planOn, writePlan } from "./fixtures/plan";
import { RoomView } from "./fixtures/room";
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

const RATES = Array.from({ length: 120 }, (_, index) => `const RATE_${index}: u32 = ${index};\n`);
const INVOICE = "pub fn invoice(net: u32) -> u32 {\n    net * 119 / 100 // with tax\n}\n";
const SOURCE = [...RATES.slice(0, 79), INVOICE, ...RATES.slice(79)].join("");

test("a room binds code, opens citations, approves a command and reads research", async ({
  member,
  model,
  code,
  problems,
}) => {
  test.slow();
  await code.commit("src/lib.rs", SOURCE);
  const alice = await member("alice");
  const { page } = alice;
  const room = await createRoom(alice);
  const view = await RoomView.open(alice, room);
  const [dialog, chip] = [
    page.getByRole("dialog"),
    page.getByRole("button", { name: /^Workspace/ }),
  ];

  await view.button("Bind a workspace").click();
  await dialog.getByLabel("Repository", { exact: true }).fill(`${code.url}/tree/gone`);
  problems.allow(/400/);
  await view.button("Bind").click();
  await expect(dialog.getByRole("alert")).toContainText("no branch or tag named gone");
  await dialog.getByLabel("Repository", { exact: true }).fill(` ${code.url}/tree/main/src `);
  await view.button("Bind").click();
  await expect(chip).toContainText("acme/billing main");
  await expect(view.transcript).toContainText("@alice bound the room to the repository");

  await view.send("@planner where is tax added?");
  (await model.next()).callTool("grep", { pattern: "tax" });
  const found = await model.next();
  expect(found.body.messages.at(-1)?.content).toContain("src/lib.rs:81:");
  found.finish("In `src/lib.rs:80-82`, at a fixed rate.");
  await expect(view.transcript.getByRole("button", { name: "Searched for tax" })).toBeVisible();
  await view.transcript.getByRole("link", { name: "src/lib.rs:80-82" }).click();
  await expect(dialog.locator("mark")).toHaveText([/pub fn invoice/, /with tax/, "}"]);
  await expect(dialog.locator("mark").first()).toBeInViewport();
  await expectPresentable(page, "cited-lines");
  await page.keyboard.press("Escape");

  await code.commit("src/lib.rs", SOURCE.replace("* 119", "* 107"));
  await chip.click();
  await view.button("Refresh").click();
  await expect(page.getByText("@alice refreshed the workspace").first()).toBeAttached();
  await page.keyboard.press("Escape");
  const table = "| Step | Where |\n| - | - |\n| Rates | `lib.rs:2` |\n";
  await writePlan(
    alice,
    room,
    `# Tax\n\nChange src/lib.rs:81 first.\n\n${table}\n[Rates](./src/lib.rs#L2)`,
  );
  const { editor, pane } = planOn(page);
  const opens = async (citation: Locator, line: RegExp): Promise<void> => {
    await citation.click();
    await expect(dialog.locator("mark")).toHaveText(line);
    await page.keyboard.press("Escape");
  };
  await opens(editor.getByText("src/lib.rs:81", { exact: true }), /net \* 107/);
  await opens(editor.getByText("lib.rs:2", { exact: true }), /RATE_1:/);
  await pane.getByRole("tab", { name: "Read" }).click();
  await opens(pane.getByRole("link", { name: "src/lib.rs:81" }), /net \* 107/);
  await opens(pane.getByRole("link", { name: "Rates" }), /RATE_1:/);

  await chip.click();
  await view.button("Change").click();
  await dialog.getByLabel("Kind").selectOption("ssh");
  await view.button("Bind").click();
  await expect(chip).toContainText("build");
  await chip.click();
  await dialog.getByRole("switch").click();
  await expect(dialog.getByRole("switch")).toBeChecked();
  await expectAccessible(page);
  await page.keyboard.press("Escape");

  const countdown = page.getByRole("timer").filter({ hasText: /It pauses in \d+:\d\d/ });
  await expect(countdown).toBeVisible();
  await code.fallAsleep();
  await view.send("@planner count the lines");
  (await model.next()).callTool("bash", { command: "touch ran && wc -l src/lib.rs" });
  await expect(page.getByText("build stays awake while it is in use.")).toBeVisible();
  const approval = page.getByRole("region", { name: "Approval" });
  await expect(approval).toContainText(/Run a command on build.*touch ran/s);
  expect(existsSync(join(code.checkout, "ran"))).toBe(false);
  await approval.getByRole("button", { name: "Allow once" }).click();
  const counted = await model.next();
  expect(counted.body.messages.at(-1)?.content).toContain("123 src/lib.rs");
  expect(existsSync(join(code.checkout, "ran"))).toBe(true);
  counted.finish("It has 123 lines.");
  await expect(view.entry("It has 123 lines.")).toBeVisible();
  await expect(countdown).toBeVisible();

  await view.send("/research Is the tax rate fixed?");
  await model.next();
  await view.button("Cancel research 1").click();
  await view.transcript.getByRole("link", { name: "#research-1" }).last().click();
  await expect(dialog).toContainText("Cancelled");
  await view.button("Retry research 1").click();
  await page.keyboard.press("Escape");
  (await model.next()).callTool("read_file", { path: "src/lib.rs", from_line: 80, to_line: 82 });
  const writing = await model.next();
  const running = page.getByRole("list", { name: "Running research" });
  await expect(running).toContainText("read_file: src/lib.rs");
  writing.finish("# The tax rate\n\nIt is **fixed** at 7 %, in `src/lib.rs:81`.");
  await expect(view.transcript).toContainText("#research-1 is ready.");
  await expect(running).toBeHidden();

  await view.composer.fill("See #tax");
  await page.getByRole("option", { name: /The tax rate/ }).click();
  await expect(view.composer).toHaveValue("See #research-1 ");
  await view.composer.press("Enter");
  await view.entry("See #research-1").getByRole("link", { name: "#research-1" }).click();
  await expect(dialog.getByRole("heading", { name: "The tax rate" })).toBeVisible();
  await expectPresentable(page, "research-report");
  await dialog.getByRole("list", { name: "Sources" }).getByRole("link").click();
  await expect(dialog.locator("mark")).toHaveText([/pub fn invoice/, /net \* 107/, "}"]);
  await page.keyboard.press("Escape");
  await view.button("All research").click();
  await expect(dialog.getByRole("listitem")).toHaveText(/The tax rate.*Ready/);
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
