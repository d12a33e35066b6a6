import type { CreatedInvite, CreatedTeamInvite } from "../src/protocol/generated";
import { createRoom, expect, expectPresentable, test } from "./fixtures";
import { button, row, submitAccount } from "./fixtures/forms";

test("a team member asks for a private room, talks in it, and joins an open one", async ({
  member,
}) => {
  const [alice, bob] = [await member("alice"), await member("bob")];
  const room = await createRoom(alice, { title: "Reorganisation" });

  await bob.page.goto(room.path);
  await button(bob.page, "Ask for access").click();
  await expect(button(bob.page, "Withdraw request")).toBeVisible();
  await expect(bob.page.locator("body")).not.toContainText("Reorganisation");
  await expectPresentable(bob.page, "room-door");

  await alice.page.goto("/inbox");
  await alice.page.getByRole("link", { name: `${bob.handle} asks for access` }).click();
  const dialog = alice.page.getByRole("dialog", { name: "Members" });
  await dialog.getByLabel("Role to let in with").selectOption("Participant");
  await expectPresentable(alice.page, "access-request");
  await button(row(dialog, "Requests for access", bob.handle), "Let in").click();

  const message = bob.page.getByRole("textbox", { name: "Message" });
  await message.fill("Thanks, and @planner too");
  await expect(bob.page.getByText("Only editors can ask the Planner.")).toBeVisible();
  await message.press("Enter");
  await expect
    .poll(async () => JSON.stringify(await alice.api.call("GET", `${room.path}/entries`)))
    .toContain("Thanks, and @planner too");

  const title = `Offsite of ${alice.handle}`;
  await alice.page.goto(`${(await createRoom(alice, { title })).path}?members`);
  await dialog.getByLabel("Who can join").selectOption("Open to the team, as editors");
  await button(alice.page, "Open room").click();
  await expect(dialog).toContainText("Anyone in the team can find this room");
  await bob.page.getByRole("link", { name: "Browse" }).click();
  const search = bob.page.getByLabel("Search open rooms");
  await search.fill("nowhere");
  await expect(bob.page.getByText("No open room has that title")).toBeVisible();
  await search.fill("#");
  await expect(row(bob.page, "Open rooms", title)).toBeVisible();
  await search.fill(title);
  await expect(row(bob.page, "Open rooms", title)).toBeVisible();
  await expectPresentable(bob.page, "browse");
  await button(row(bob.page, "Open rooms", title), "Join as editor").click();
  await expect(bob.page.getByRole("heading", { name: title })).toBeVisible();
});

test("a guest joins the team, and is given a room that lost its admin", async ({
  page,
  account,
  member,
}) => {
  const [root, alice] = [await member("root", { admin: true }), await account("alice")];
  const title = `Plan of ${alice.handle}`;
  const room = await createRoom(alice, { title });
  const handle = `guest-of-${alice.handle}`;
  const body = { role: "viewer" };
  await page.goto((await alice.api.call<CreatedInvite>("POST", `${room.path}/invites`, body)).url);
  await submitAccount(page, "Create account and join", handle);
  await expect(page.getByRole("link", { name: "Inbox" })).toBeVisible();
  await expect(button(page, "New room")).toBeHidden();

  await page.goto((await root.api.call<CreatedTeamInvite>("POST", "/team/invites", {})).url);
  await button(page, `Join as ${handle}`).click();
  await expect(button(page, "New room").first()).toBeVisible();

  await root.api.call("PATCH", `/users/${alice.handle}`, { disabled: true });
  await root.page.goto("/settings/people");
  const orphan = row(root.page, "Rooms that need an admin", title);
  await button(orphan, "Choose admin").click();
  await root.page.getByRole("combobox", { name: "Team member" }).selectOption(handle);
  await button(root.page, "Make room admin").click();
  await expect(row(page, "Your rooms", title)).toContainText("admin");
});
