import type { Locator } from "@playwright/test";
import type { RoomInfo } from "../src/protocol/generated";
import { createRoom, expect, expectPresentable, type Member, type Room, test } from "./fixtures";
import { LAN_HOST } from "./fixtures/chromium";
import { button, row, submitAccount } from "./fixtures/forms";

async function open({ page }: Member, room: Room, name: string): Promise<Locator> {
  await page.goto(room.path);
  // An admin's way to the members is called "Invite".
  await page
    .getByRole("button", { name: name === "Members" ? /^(Members|Invite)$/ : name })
    .click();
  return page.getByRole("dialog", { name });
}

test("an admin adds, demotes and removes a member", async ({ member }) => {
  const [alice, bob] = [await member("alice"), await member("bob")];
  const room = await createRoom(alice);
  const dialog = await open(alice, room, "Members");

  await dialog.getByLabel("Handle to add").fill("nobody-by-that-name");
  await button(dialog, "Add").click();
  await expect(dialog.getByRole("alert")).toContainText("nobody-by-that-name");
  await dialog.getByLabel("Handle to add").fill(` @${bob.handle.toUpperCase()} `);
  await button(dialog, "Add").click();
  await dialog.getByLabel(`Role of ${bob.handle}`).selectOption("Viewer");
  const before = await alice.api.call<RoomInfo>("GET", room.path);
  expect(before.members).toContainEqual(expect.objectContaining({ role: "editor" }));
  await button(alice.page, "Change role").click();

  const bobsDialog = await open(bob, room, "Members");
  await expect(row(bobsDialog, "Members", bob.handle)).toContainText("Viewer");
  await expect(button(bobsDialog, "Create link")).toBeHidden();
  await expect(row(dialog, "Members", bob.handle)).toContainText("Here now");
  await button(dialog, "Create link").click();
  await expect(row(dialog, "Open invites", "Editor link")).toBeVisible();
  await expectPresentable(alice.page, "members");

  await button(dialog, `Remove ${bob.handle}`).click();
  await button(alice.page, "Remove").click();
  await expect(dialog).toContainText("1 member in");
  await expect(dialog.getByLabel("Invite link")).toBeHidden();
  expect((await bob.api.fetch("GET", `/rooms/${room.id}`)).status).toBe(404);
});

test("a member can leave, but not the last admin", async ({ member }) => {
  const [alice, bob] = [await member("alice"), await member("bob")];
  const room = await createRoom(alice, { editors: [bob] });
  for (const leaver of [alice, bob]) {
    await button(await open(leaver, room, "Members"), "Leave room").click();
    await button(leaver.page.getByRole("dialog", { name: "Leave" }), "Leave room").click();
  }
  await expect(alice.page.getByRole("alert")).toContainText("admin");
  await expect(bob.page.getByRole("heading", { name: "Start a plan" })).toBeVisible();
});

test("an invite link warns of a server that only this machine reaches, and can be revoked", async ({
  page,
  member,
}) => {
  const alice = await member("alice");
  const dialog = await open(alice, await createRoom(alice), "Members");
  await expect(dialog).toContainText("--listen 0.0.0.0:8787");
  await dialog.getByLabel("Role from the link").selectOption("Viewer");
  await dialog.getByLabel("Link lasts").selectOption("For 1 day");
  await button(dialog, "Create link").click();
  const link = await dialog.getByLabel("Invite link").inputValue();
  await expect(row(dialog, "Open invites", "Viewer link")).toContainText("expires in 1 day");
  await dialog.getByLabel("Role from the link").selectOption("Admin");
  await expect(dialog.getByLabel("Invite link")).toBeHidden();
  await dialog.getByLabel("Role from the link").selectOption("Viewer");
  await expect(dialog.getByLabel("Invite link")).toHaveValue(link);

  await button(dialog, "Revoke").click();
  await expect(dialog.getByLabel("Invite link")).toBeHidden();
  await page.goto(link);
  await expect(page.getByRole("heading", { name: "This invite doesn’t work" })).toBeVisible();
});

test("an admin renames, archives, restores and deletes a room", async ({ member }) => {
  const alice = await member("alice");
  const { page } = alice;
  const dialog = await open(alice, await createRoom(alice), "Room settings");
  const sidebar = page.getByRole("navigation", { name: "Sidebar" });
  await dialog.getByLabel("Title").fill("Relaunch plan");
  await expectPresentable(page, "room-settings");
  await button(dialog, "Save").click();
  await expect(sidebar.getByRole("link", { name: "Relaunch plan" })).toBeVisible();

  await button(page, "Room settings").click();
  await button(dialog, "Archive").click();
  await expect(sidebar).toContainText("Archived (1)");
  await button(page, "Room settings").click();
  await button(dialog, "Restore").click();
  await expect(sidebar).not.toContainText("Archived");

  await button(page, "Room settings").click();
  await button(dialog, "Delete").click();
  await button(page, "Delete room").click();
  await expect(page.getByRole("heading", { name: "Start a plan" })).toBeVisible();
});

test("over plain HTTP on a LAN, one can sign in, make a room and copy an invite", async ({
  page,
  account,
  server,
}) => {
  const lan = `http://${LAN_HOST}:${server.port}`;
  await page.goto(lan);
  expect(await page.evaluate(() => isSecureContext)).toBe(false);
  await submitAccount(page, "Sign in", (await account("alice")).handle);
  await button(page, "New room").first().click();
  await page.getByLabel("Title").fill("On the office network");
  await button(page, "Create room").click();

  await button(page.getByRole("main"), "Invite").first().click();
  await button(page, "Create link").click();
  await expect(page.getByText("Copied. It is shown only this once.")).toBeVisible();
  await page.getByLabel("Handle to add").press("ControlOrMeta+V");
  await expect(page.getByLabel("Handle to add")).toHaveValue(new RegExp(`^${lan}/invite#.`));
});
