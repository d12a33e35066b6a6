// The conversation in hasty hands, on a bad line, and on a phone.

import type { EntryPage } from "../src/protocol/generated";
import { type Account, ask, createRoom, expect, PHONE, type Room, say, test } from "./fixtures";
import { expectTidy } from "./fixtures/checks";
import { expectStored, planOn, typeAtEnd } from "./fixtures/plan";
import { RoomView } from "./fixtures/room";

const NOTES = { name: "notes.txt", mimeType: "text/plain", buffer: Buffer.from("Read me") };

async function texts({ api }: Account, room: Room): Promise<string[]> {
  const { entries } = await api.call<EntryPage>("GET", `${room.path}/entries`);
  return entries.map(({ text }) => text);
}

test("what an outage interrupts goes on by itself, also from another room", async ({
  account,
  member,
}) => {
  const [alice, bob] = [await member("alice", { cold: true }), await account("bob")];
  const { page, context } = alice;
  const room = await createRoom(alice, { title: "First", editors: [bob] });
  await createRoom(alice, { title: "Second" });
  await say(alice, room, "earlier");
  const view = await RoomView.open(alice, room);
  const { editor, status } = planOn(page);
  await expect(status).toHaveText("Saved");

  await test.step("a dialog that is asked for offline opens later, and Up edits what waits", async () => {
    await context.setOffline(true);
    await view.send("on its wya");
    await view.composer.press("ArrowUp");
    const edit = page.getByRole("textbox", { name: "New text" });
    await expect(edit).toHaveValue("on its wya");
    await edit.fill("on its way");
    await view.send("/help");
    await expect(page.getByText("will load once the server is back")).toBeVisible();
    await context.setOffline(false);
    await page.getByRole("dialog").getByRole("button", { name: "Close" }).click();
    await expect(view.pending).toHaveCount(0);
    await edit.press("Enter");
    await expect.poll(() => texts(bob, room)).toEqual(["earlier", "on its way"]);
  });

  await test.step("a message, typing in the plan and a file outlast leaving the room", async () => {
    await context.setOffline(true);
    await view.send("left behind");
    await typeAtEnd(editor, "Typed offline");
    await page.locator("[data-to] input[type=file]").setInputFiles(NOTES);
    await expect(view.button("Try notes.txt again")).toBeVisible();
    await page.getByRole("link", { name: "Second" }).click();
    const mark = page.getByRole("img", { name: "A message waits to be sent" });
    await expect(mark).toBeVisible();
    await context.setOffline(false);
    await expect.poll(() => texts(bob, room)).toContain("left behind");
    await expectStored(bob, room, "Typed offline");
    await expect(mark).toBeHidden();

    await page.getByRole("link", { name: "First" }).click();
    await view.button("Try notes.txt again").click();
    await view.button("Send").click();
  });

  await test.step("an attachment stays open while the room moves on", async () => {
    await view.delivered("notes.txt").getByRole("button", { name: "notes.txt" }).click();
    await expect(page.getByRole("dialog")).toContainText("Read me");
    for (let number = 1; number <= 12; number++) await say(bob, room, `news ${number}`);
    await say(bob, room, "long\n".repeat(60));
    await expect(page.locator("article", { hasText: "long" })).toBeInViewport();
    await expect(page.locator("article", { hasText: "left behind" })).toHaveCount(0);
    await expect(page.getByRole("dialog")).toContainText("Read me");
    await page.keyboard.press("Escape");
    await expect(page.getByRole("dialog")).toBeHidden();
  });

  await test.step("keys that follow a shortcut at once all arrive", async () => {
    await page.keyboard.press("Control+k");
    await page.keyboard.type("second");
    await expect(page.getByRole("combobox")).toHaveValue("second");
    await page.keyboard.press("Escape");
    await view.transcript.focus();
    await page.keyboard.type("/can find");
    await expect(page.locator("search input").first()).toHaveValue("can find");
  });
});

test.describe("on a phone", () => {
  test.use({ viewport: PHONE, hasTouch: true });

  test("Return breaks the line, and the queue is readable and takes one click at a time", async ({
    account,
    member,
    model,
  }) => {
    const [alice, bob] = [await member("alice"), await account("bob")];
    const { page } = alice;
    const room = await createRoom(alice, { editors: [bob] });
    await ask(bob, room, "Draft it");
    (await model.next()).finish("Drafted.");
    const view = await RoomView.open(alice, room);

    await view.entry("Drafted.").getByText("Drafted.").tap();
    await view.entry("Drafted.").getByRole("button", { name: "Reply" }).click();
    await expect(view.destination("Planner")).toBeChecked();
    await view.button("Cancel the reply").click();
    await expect(view.destination("Room")).toBeChecked();

    await ask(bob, room, "Go on");
    await model.next();
    const first = "Add the risks of the second phase";
    await say(alice, room, first, { to: "planner", askOnly: true, replyTo: 1 });
    await ask(alice, room, "Add owners");
    const words = view.queue.getByText(first);
    expect(await words.evaluate((it) => it.scrollWidth - it.clientWidth)).toBe(0);
    await expectTidy(page, "phone-queue");

    await view.destination("Planner").check();
    await view.composer.fill("one");
    await view.composer.press("Enter");
    await expect(view.composer).toHaveValue("one\n");
    await view.composer.fill("one\ntwo\nthree\nfour\nfive\nsix");
    await page.setViewportSize({ width: PHONE.width, height: 340 });
    await expectTidy(page, "phone-keyboard");
    for (const part of [view.stop, view.button("Send")]) {
      await expect(part).toBeInViewport({ ratio: 1 });
    }
    expect((await view.transcript.boundingBox())?.height).toBeGreaterThan(40);
    await page.setViewportSize(PHONE);

    // The queue grows upward, so it is the row above that comes under the pointer.
    await view.button("Withdraw").last().click();
    await expect(view.queue.getByRole("listitem")).toHaveCount(1);
    await page.mouse.down({ clickCount: 2 });
    await page.mouse.up({ clickCount: 2 });
    await view.button("Send").click();
    await expect(view.queue.getByRole("listitem")).toHaveText([/Add the risks/, /one/]);
  });
});
