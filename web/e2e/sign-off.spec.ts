// Asking for sign-off, giving it, and watching it go stale.

import { randomUUID } from "node:crypto";
import type { Route } from "@playwright/test";
import type { ReviewCopy } from "../src/protocol/generated";
import { createRoom, expect, expectPresentable, PHONE, test } from "./fixtures";
import { openPlan, writePlan } from "./fixtures/plan";

const PLAN = "# Launch\n\n- [ ] Tell support\n\nShip in March";

test("a reviewer cannot approve what is not laid out yet, or changed while they read", async ({
  account,
  member,
}) => {
  const [alice, bob] = [await account("alice"), await member("bob")];
  const room = await createRoom(alice, { editors: [bob] });
  await writePlan(alice, room, PLAN);
  await alice.api.call("POST", `/rooms/${room.id}/sign-off/reviewers`, { handles: [bob.handle] });
  const parser = new Promise<Route>((held) => bob.context.route(/\/assets\/worker-/, held));
  const { pane } = await openPlan(bob, room);
  await pane.getByRole("button", { name: "Review" }).click();
  const review = pane.getByRole("tabpanel", { name: "Review" });
  await expect(review.getByRole("button", { name: "Ask for changes" })).toBeEnabled();
  await expect(review.getByRole("button", { name: "Approve" })).toBeDisabled();
  await (await parser).continue();
  await expect(review.getByText("Ship in March")).toBeVisible();
  await expect(review.getByRole("button", { name: "Approve" })).toBeEnabled();
  await review.getByRole("textbox", { name: "Note" }).fill("Too late.");

  await writePlan(alice, room, PLAN.replace("March", "May"));
  await expect(review.getByRole("button", { name: "Approve" })).toBeDisabled();
  await review.getByRole("button", { name: "Show what changed" }).click();
  await expect(review.getByRole("insertion")).toHaveText("May");
  await review.getByRole("button", { name: "Ask for changes" }).click();
  await pane.getByRole("button", { name: "Sign-off: 0 of 1 approved" }).click();
  const reviewers = bob.page.getByRole("list", { name: "Reviewers" });
  await expect(reviewers).toContainText(/Asked for changes.*Too late\./);
  await expect(reviewers.getByRole("button", { name: "Change answer" })).toBeVisible();

  const decision = { requestId: randomUUID(), text: "No downtime." };
  await alice.api.call("POST", `${room.path}/decisions`, decision);
  await expect(reviewers).toContainText("Changed since: decision 1");
  await reviewers.getByRole("button", { name: "Review", exact: true }).click();
  await expect(review).toContainText(/You asked for changes: Too late\..*New decisionsNo downtime/);
  await expectPresentable(bob.page, "review-decisions");
});

test("an approval of a text that stood for a moment is shown as stale", async ({
  account,
  member,
}) => {
  const [alice, bob] = [await member("alice"), await account("bob")];
  const room = await createRoom(alice, { editors: [bob] });
  await writePlan(alice, room, PLAN);
  await alice.api.call("POST", `${room.path}/sign-off/reviewers`, { handles: [bob.handle] });
  await alice.page.clock.install();
  const { pane, editor } = await openPlan(alice, room);
  const summary = pane.getByRole("button", { name: /^Sign(-|ed )off/ });
  await expect(summary).toHaveText("0 of 1");

  // With the clock stopped, all that follows falls between two of the page's checks.
  await alice.page.clock.pauseAt(Date.now() + 10_000);
  await writePlan(alice, room, PLAN.replace("March", "May"));
  await writePlan(alice, room, PLAN.replace("March", "June"));
  const { digest } = await bob.api.call<ReviewCopy>("GET", `${room.path}/sign-off/copy`);
  await bob.api.call("PUT", `${room.path}/sign-off/review`, { verdict: "approve", digest });
  await expect(async () => {
    // The room's frames are shown after a short timer.
    await alice.page.clock.runFor(20);
    expect(await summary.textContent()).toBe("Signed off");
  }).toPass();
  await writePlan(alice, room, PLAN.replace("March", "May"));
  await expect(editor).toContainText("May");
  await alice.page.clock.resume();
  await expect(summary).toHaveText("0 of 1");
});

test("a mention leads to its comment, which the review recalls", async ({ account, member }) => {
  const [alice, bob] = [await account("alice"), await member("bob")];
  const room = await createRoom(alice, { viewers: [bob] });
  await writePlan(alice, room, PLAN);
  const { page } = bob;
  await page.setViewportSize(PHONE);
  const post = (path: string, remark: object) =>
    alice.api.call("POST", `${room.path}/${path}`, { requestId: randomUUID(), ...remark });
  await post("comments", { quote: "March", text: "Is that too soon?" });
  // The page keeps this list of comments, which lacks the reply.
  await page.goto(`/rooms/${room.id}?comment=1`);
  const thread = page.getByRole("article", { name: `Comment by ${alice.handle}` });
  await expect(thread).toBeVisible();
  await page.getByRole("button", { name: "Show sidebar" }).click();
  await page.getByRole("link", { name: "Inbox" }).click();
  await expect(page.getByText("Nothing waits for you")).toBeVisible();
  await post("comments/1/replies", { text: `@${bob.handle} would know.` });
  const item = page.getByRole("link", { name: "mentioned you in a comment" });
  await expect(item).toBeVisible();
  await expectPresentable(page, "inbox-comment");
  await item.click();
  const reply = thread.getByRole("textbox", { name: "Reply" });
  await reply.pressSequentially("No, @ali");
  await expect(thread.getByRole("option", { name: alice.handle })).toBeVisible();
  await expectPresentable(page, "comment-completion");
  await reply.press("Enter");
  await expect(reply).toHaveValue(`No, @${alice.handle} `);

  // A link to a review that nobody waits for is dropped, or it would open the next one unasked.
  await page.goto(`/rooms/${room.id}?review`);
  await expect(page).not.toHaveURL(/review/);
  await post("sign-off/reviewers", { requestId: undefined, handles: [bob.handle] });
  await page.getByRole("button", { name: "Comments", exact: true }).click();
  await expect(thread).toBeVisible();
  await page.getByRole("button", { name: "Review" }).click();
  await expect(page.getByText("One comment is still open.")).toBeVisible();
  await expect(thread).toBeHidden();
  await expect(page.getByRole("button", { name: "Approve", exact: true })).toBeInViewport();
  await expectPresentable(page, "review-open-comment");
});
