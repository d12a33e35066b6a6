// An outside agent, from the operator's config to a room. The agent is the tests' stand-in.

import { writeFile } from "node:fs/promises";
import { fileURLToPath } from "node:url";
import { createRoom, expect, expectPresentable, test } from "./fixtures";
import { button, row } from "./fixtures/forms";
import { RoomView } from "./fixtures/room";

const STAND_IN = fileURLToPath(new URL("../../tests/agents/stand-in.js", import.meta.url));

test.use({
  isolation: "own",
  settings: async ({ endpoint }, use, info) => {
    const config = info.outputPath("planroom.toml");
    await writeFile(
      config,
      `[agents.absent]
       command = "no-such-agent"
       [agents.copilot]
       kind = "copilot"
       command = "no-such-copilot"
       [agents.helper]
       command = ${JSON.stringify(process.execPath)}
       args = [${JSON.stringify(STAND_IN)}]
       key_variable = "MODEL_KEY"
       env.MODEL_URL = "${endpoint.baseUrl}"`,
    );
    await use({ PLANROOM_CONFIG: config });
  },
});

test("an admin checks and connects an agent, and an editor resets its session", async ({
  endpoint,
  member,
}) => {
  test.slow();
  const alice = await member("alice", { admin: true });
  const { page } = alice;

  await page.goto("/settings/providers");
  await button(page, "Add provider").click();
  await page.getByRole("radio", { name: "Agent" }).check();
  await button(page, "Check agent").click();
  await expect(page.getByRole("alert")).toContainText("Not installed");
  await page.getByRole("combobox", { name: "Agent" }).selectOption("copilot");
  await page.getByLabel("Shared key").selectOption("A GitHub token");
  await page.getByLabel("GitHub token", { exact: true }).fill("github_pat_of_alice");
  await button(page, "Check agent").click();
  await expect(page.getByRole("alert")).toContainText("no-such-copilot");
  await page.getByRole("combobox", { name: "Agent" }).selectOption("helper");
  await page.getByLabel("Shared key").selectOption("An API key");
  await page.getByLabel("API key").fill("sk-shared-by-alice");
  await button(page, "Check agent").click();
  (await endpoint.next()).finish("Hello, team.");
  await expect(page.getByRole("dialog")).toContainText("It answered · version 1.4.0");
  await expect(page.getByRole("dialog")).toContainText("It offers small, scripted, large.");
  await expectPresentable(page, "agent-form");
  await button(page, "Save provider").click();
  await expect(row(page, "Providers", "helper")).toContainText("Shared key");

  await button(page, "Check helper").click();
  await button(page, "Check now").click();
  (await endpoint.next()).refuse(401, "invalid_api_key");
  await expect(page.getByRole("alert")).toContainText("Signed out");

  const view = await RoomView.open(alice, await createRoom(alice));
  await view.send("@planner start the plan");
  (await endpoint.next()).callTool("edit_plan", { edits: [{ old: "", new: "# Launch steps\n" }] });
  (await endpoint.next()).finish("I have started it.");
  await expect(view.transcript).toContainText("I have started it.");
  await expect(view.button("Stop")).toBeHidden();

  await page.getByRole("button", { name: /^Model:/ }).click();
  await expect(page.getByRole("dialog")).toContainText("The agent remembers this room");
  await expect(page.getByRole("option", { name: "large" })).toBeAttached();
  await expectPresentable(page, "agent-session");
  await button(page, "Reset session").click();
  await expect(page.getByRole("dialog")).toContainText("next turn starts a new session");
  await page.keyboard.press("Escape");
  await expect(view.transcript).toContainText("@alice reset the agent's session.");
});
