// The list of tasks beside the plan: assigning, claiming and finishing, as the plan changes.

import { randomUUID } from "node:crypto";
import { createRoom, expect, expectPresentable, PHONE, test } from "./fixtures";
import { planOn, readPlan, writePlan } from "./fixtures/plan";

const PLAN = `# Limits

- [ ] Add the limits table
  - Done when: \`make migrate\` passes
- [ ] Enforce limits in the gateway
  - After: Add the limits table
- [ ] Tell support
`;
const PULL_REQUEST = "https://example.com/billing/pull/7";

test("a task is assigned, claimed and finished on a phone", async ({ account, member }) => {
  const [alice, bob] = [await account("alice"), await member("bob")];
  const room = await createRoom(alice, { editors: [bob] });
  await writePlan(alice, room, PLAN);
  await alice.api.call("PATCH", `${room.path}/tasks/1`, { owner: bob.handle });
  const { page } = bob;
  await page.setViewportSize(PHONE);
  await page.goto("/inbox");
  await page.getByRole("link", { name: /gave you a task/ }).click();

  const dialog = page.getByRole("dialog");
  const { pane } = planOn(page);
  const group = (name: string) => pane.getByRole("list", { name });
  await expect(dialog).toContainText(/Task 1.*Done whenmake migrate passes/);
  await expectPresentable(page, "task");
  await dialog.getByRole("button", { name: "Claim" }).click();
  await expect(group("Claimed")).toContainText(`Claimed by ${bob.handle}`);
  await expect(group("Blocked")).toContainText("Waits for task 1");

  await alice.api.call("POST", `${room.path}/claims`, { requestId: randomUUID(), agent: "Codex" });
  await writePlan(alice, room, PLAN.replace("Add the limits table\n", "Create a limits table\n"));
  await expect(group("Claimed")).toContainText(/Create a limits table.*Tell support.*agent, Codex/);

  await pane.getByRole("button", { name: "Open task 1" }).click();
  await dialog.getByLabel("Note").fill("It has an index too.");
  await dialog.getByLabel("Link").fill("example.com");
  await dialog.getByRole("button", { name: "Mark done" }).click();
  await expect(dialog.getByRole("alert")).toContainText("starts with https://");
  await dialog.getByLabel("Link").fill(PULL_REQUEST);
  await dialog.getByRole("button", { name: "Mark done" }).click();
  await expect(group("Done")).toContainText("It has an index too.");
  await expect(group("Done").getByRole("link")).toHaveAttribute("href", PULL_REQUEST);
  await expect(group("Ready")).toContainText("Enforce limits");
  expect(await readPlan(alice, room)).toContain("- [x] Create a limits table\n");
  await page.setViewportSize({ width: 1280, height: 800 });
  await expect(pane.getByText("1 of 3 done")).toBeVisible();
  await expectPresentable(page, "tasks");
});
