// Two members argue over a plan: comments, the Planner's questions, and decisions.

import type { ThreadList } from "../src/protocol/generated";
import { ask, createRoom, expect, expectPresentable, test } from "./fixtures";
import { favourPlan, openPlan, select, writePlan } from "./fixtures/plan";

const PLAN = `# Billing migration

We move billing to the new ledger, and ship it on Friday.

## Steps

1. Backfill the **old invoices** from [the archive](https://example.com/first) first.
2. Switch the writes over.
`;

test("a viewer's comment follows its text, and once accepted links to the edit", async ({
  member,
  model,
}) => {
  const [alice, bob] = [await member("alice"), await member("bob")];
  const room = await createRoom(alice, { viewers: [bob] });
  await writePlan(alice, room, PLAN);
  const [hers, his] = [await openPlan(alice, room), await openPlan(bob, room)];

  await his.editor.focus();
  await select(his.editor, "ship it on Friday");
  await his.pane.getByRole("button", { name: "Comment", exact: true }).click();
  await bob.page.keyboard.type("Nobody is on call at the weekend.");
  await bob.page.keyboard.press("Enter");
  await expect(hers.editor.locator("mark")).toHaveText("ship it on Friday");
  await hers.editor.press("ControlOrMeta+Home");
  await hers.editor.press("End");
  await hers.editor.pressSequentially(" plan");
  await expect(his.editor).toContainText("migration plan");
  await expect(his.editor.locator("mark")).toHaveText("ship it on Friday");

  await hers.editor.locator("mark").click();
  const thread = hers.pane.getByRole("article", { name: `Comment by ${bob.handle}` });
  await thread.getByRole("textbox", { name: "Reply" }).fill("Monday, then?");
  await alice.page.keyboard.press("Enter");
  await expect(his.pane.getByRole("article")).toContainText("Monday, then?");
  await expect(his.pane.getByRole("button", { name: "Accept" })).toHaveCount(0);
  await favourPlan(alice.page);
  await expectPresentable(alice.page, "comments");

  await thread.getByRole("button", { name: "Accept…" }).click();
  await expect(thread.getByRole("textbox", { name: "Reply" })).toBeHidden();
  await thread.getByRole("textbox", { name: "The decision" }).fill("Ship on Monday.");
  await alice.page.keyboard.press("Enter");
  (await model.next()).callTool("edit_plan", { edits: [{ old: "Friday", new: "Monday" }] });
  (await model.next()).finish("It now ships on Monday.");
  const conversation = bob.page.getByRole("region", { name: "Conversation" });
  await expect(conversation).toContainText(`@${alice.handle} sent decision 1 to the Planner`);
  await expect(thread.getByText("Applied", { exact: true })).toBeVisible();
  await expectPresentable(alice.page, "accepted");
  await thread.getByRole("button", { name: "View edit" }).click();
  await expect(alice.page.getByRole("dialog").locator("del, ins")).toHaveText(["Friday", "Monday"]);
});

test("a comment from the reading view keeps its quote when the text is gone", async ({
  member,
}) => {
  const alice = await member("alice");
  const room = await createRoom(alice);
  await writePlan(alice, room, PLAN);
  const { pane } = await openPlan(alice, room);
  await favourPlan(alice.page);
  await pane.getByRole("tab", { name: "Read" }).click();
  await select(pane.locator("[data-plan-page]"), "the archive", "first");
  await alice.page.keyboard.press("Control+Alt+m");
  await pane.getByRole("textbox", { name: "Add a comment" }).fill("Is it complete?");
  await pane.getByRole("button", { name: "Comment", exact: true }).click();
  const thread = pane.getByRole("article", { name: "Comment by" });
  await expect(thread).toContainText("the archive first");
  const { threads } = await alice.api.call<ThreadList>("GET", `/rooms/${room.id}/comments`);
  expect(threads[0]?.passage?.text).toBe("the archive](https://example.com/first) first");
  const painted = (): string[] =>
    [...(CSS.highlights.get("plan-comment-active") ?? [])].map(String);
  await expect.poll(() => alice.page.evaluate(painted)).toEqual(["the archive first"]);
  await select(pane.locator("[data-plan-page]"), "new ledger");
  await expectPresentable(alice.page, "reading");
  await expect(pane.getByRole("button", { name: "Comment", exact: true })).toBeVisible();

  await pane.getByRole("tab", { name: "Edit" }).click();
  await pane.getByText("old invoices").dblclick();
  await pane.getByRole("button", { name: "Comment", exact: true }).click();
  await expect(pane.getByRole("article", { name: "New comment" })).toContainText("invoices");
  await alice.page.keyboard.press("Escape");
  await expect(pane.getByRole("article")).toHaveCount(1);

  await writePlan(alice, room, "# Billing migration\n");
  await expect(thread).toContainText("no longer in the plan");
  await expect(thread).toContainText("the archive");
  await thread.getByRole("button", { name: "Resolve" }).click();
  await pane.getByRole("radio", { name: "Resolved" }).check();
  await expect(thread).toContainText(`Resolved by ${alice.handle}`);
});

test("picks show live, an editor decides, and a decision is superseded", async ({
  member,
  model,
}) => {
  const [alice, bob] = [await member("alice"), await member("bob")];
  const room = await createRoom(alice, { editors: [bob] });
  await writePlan(alice, room, PLAN);
  const [{ pane }] = [await openPlan(alice, room), await openPlan(bob, room)];
  await ask(alice, room, "What is still open?");
  const questions = [
    { question: "Which database holds the ledger?", options: ["Postgres", "MySQL"] },
    { question: "Which regions go first?", options: ["EU", "US"], multiple: true },
  ];
  (await model.next()).callTool("ask_room", { questions });
  (await model.next()).finish("Two things are yours to decide.");

  const name = "The Planner’s questions";
  const hers = alice.page.getByRole("region", { name });
  const his = bob.page.getByRole("region", { name });
  await his.getByRole("radio", { name: "MySQL" }).check();
  await his.getByRole("textbox").first().fill("We run it already");
  await expect(hers.getByRole("img", { name: `Picked by ${bob.handle}` })).toBeVisible();
  await expect(hers).toContainText("We run it already");
  await hers.getByRole("radio", { name: "Postgres" }).check();
  await pane.getByRole("tab", { name: "Decisions" }).click();
  await pane.getByRole("checkbox", { name: "EU" }).check();
  await pane.getByRole("checkbox", { name: "US" }).check();
  await hers.getByRole("textbox", { name: "Reason" }).first().fill("It has jsonb.");
  await expectPresentable(alice.page, "questions");

  await hers.getByRole("button", { name: "Decide", exact: true }).click();
  await expect(his).toBeHidden();
  (await model.next()).refuse(400, "The model is having a bad day.");
  const first = pane.getByRole("listitem", { name: "Decision 1" });
  await expect(first).toContainText("Not yet applied");
  await expect(first).toContainText("Reason: It has jsonb.");
  await expect(first.getByRole("list", { name: "Who wanted what" })).toHaveText(
    `Postgres ${alice.handle}MySQL ${bob.handle}“We run it already” ${bob.handle}`,
  );
  await expect(pane.getByRole("listitem", { name: "Decision 2" })).toContainText("EU; US");
  await first.getByRole("button", { name: "Apply now" }).click();
  (await model.next()).finish("The plan says so already.");
  await expect(first).toContainText("No edit made");

  await first.getByRole("button", { name: "More" }).click();
  await alice.page.getByRole("menuitem", { name: "Supersede…" }).click();
  await expect(alice.page.getByRole("menu")).toHaveCount(0);
  await expect(first.getByRole("textbox", { name: "What holds instead" })).toBeFocused();
  await first.getByRole("checkbox").uncheck();
  await first.getByRole("textbox", { name: "What holds instead" }).fill("MySQL after all.");
  await alice.page.keyboard.press("Enter");
  await expect(first).toContainText("Superseded by decision 3");
  await expect(bob.page.getByText("MySQL after all.")).toBeVisible();
  await favourPlan(alice.page);
  await expectPresentable(alice.page, "decisions");

  const second = pane.getByRole("listitem", { name: "Decision 2" });
  await second.getByRole("button", { name: "More" }).click();
  await alice.page.getByRole("menuitem", { name: "Withdraw…" }).click();
  await alice.page.getByRole("dialog").getByRole("button", { name: "Withdraw" }).click();
  await expect(second).toContainText("Withdrawn");
});

test("the Planner answers an editor in the thread, and a viewer is told that it will not", async ({
  member,
  model,
}) => {
  const [alice, bob] = [await member("alice"), await member("bob")];
  const room = await createRoom(alice, { viewers: [bob] });
  await writePlan(alice, room, PLAN);
  const [hers, his] = [await openPlan(alice, room), await openPlan(bob, room)];
  await his.editor.focus();
  await select(his.editor, "ship it on Friday");
  await his.pane.getByRole("button", { name: "Comment", exact: true }).click();
  await his.pane.getByRole("textbox", { name: "Add a comment" }).fill("@planner why Friday?");
  await bob.page.keyboard.press("Enter");
  const thread = his.pane.getByRole("article", { name: "Comment by" });
  await expect(thread).toContainText("Only an editor's comment starts the Planner.");

  await hers.editor.locator("mark").click();
  await hers.pane.getByRole("textbox", { name: "Reply" }).fill("@planner please answer that.");
  await alice.page.keyboard.press("Enter");
  const call = await model.next();
  await expect(thread).toContainText("The Planner is answering…");
  call.callTool("edit_plan", { edits: [{ old: "not in the plan", new: "Monday" }] });
  (await model.next()).finish("The ledger is **quiet** on Fridays.");
  await expect(thread).toContainText("The ledger is quiet on Fridays.");
  await expect(thread).toContainText("The plan was not changed");
  const conversation = alice.page.getByRole("region", { name: "Conversation" });
  await expect(conversation.getByRole("link", { name: "in a comment" })).toBeVisible();
  await expect(conversation.getByText("The plan was not changed", { exact: true })).toBeVisible();
  await favourPlan(alice.page);
  await expectPresentable(alice.page, "answered");

  await hers.pane.getByRole("textbox", { name: "Reply" }).fill("@planner use the new ledger.");
  await alice.page.keyboard.press("Enter");
  (await model.next()).callTool("edit_plan", { edits: [{ old: "writes", new: "ledger" }] });
  (await model.next()).finish("Step 2 names it now.");
  for (const place of [thread, conversation]) {
    await expect(place.getByRole("group", { name: "Changes to the plan" })).toContainText("ledger");
  }
  await expectPresentable(alice.page, "edited-in-thread");
});

test("an editor accepts a proposal with one click, beside described options", async ({
  member,
  model,
}) => {
  const alice = await member("alice");
  const room = await createRoom(alice);
  await writePlan(alice, room, PLAN);
  const { pane } = await openPlan(alice, room);
  await ask(alice, room, "What is left to settle?");
  const options = [{ label: "Postgres", description: "We run it already." }, "MySQL"];
  (await model.next()).callTool("ask_room", { questions: [{ question: "Which?", options }] });
  (await model.next()).callTool("propose_decision", { text: "Ship on Monday." });
  (await model.next()).finish("Two things are yours to decide.");
  const tray = alice.page.getByRole("region", { name: "The Planner’s questions" });
  await expect(tray).toContainText("1 question and 1 proposal");
  await expect(alice.page.getByText("The plan was not changed")).toBeVisible();
  await expect(tray.getByRole("radio", { name: "Postgres We run it already." })).toBeVisible();
  await expectPresentable(alice.page, "proposal");

  await tray.getByRole("button", { name: "Accept" }).click();
  (await model.next()).callTool("edit_plan", { edits: [{ old: "Friday", new: "Monday" }] });
  (await model.next()).finish("It now ships on Monday.");
  await expect(alice.page.getByRole("group", { name: "Changes to the plan" })).toBeVisible();
  await pane.getByRole("tab", { name: "Decisions" }).click();
  const decision = pane.getByRole("listitem", { name: "Decision 1" });
  await expect(decision).toContainText("accepted the Planner’s proposal");
});
