import type { ProviderList } from "../src/protocol/generated";
import { expect, expectPresentable, test } from "./fixtures";
import { button, submitAccount } from "./fixtures/forms";

test.use({ isolation: "blank" });

test("the printed link leads through an admin, a model and a team to a first room", async ({
  page,
  server,
  endpoint,
}) => {
  await page.goto(await server.setupLink());
  await submitAccount(page, "Create account", "Alice", "short");
  await expect(page.getByRole("alert")).toContainText("8 characters");
  await expectPresentable(page, "setup-account");
  await submitAccount(page, "Create account", "Alice");

  await expect(page.getByText("planroom --local-model")).toBeVisible();
  await expect(page.getByLabel("Base URL")).toBeHidden();
  await page.getByLabel("API key").fill("sk-meant-for-openai");
  await page.getByRole("radio", { name: "Other" }).check();
  await expect(page.getByLabel("API key")).toBeEmpty();
  await page.getByLabel("Base URL").fill(` ${endpoint.baseUrl.replace(/v1$/, "")} `);
  await page.getByLabel("API key").fill(" sk-shared-by-alice ");
  await button(page, "List models").click();
  await page.getByRole("combobox", { name: "Model" }).selectOption("scripted-small");
  await expect(page.getByLabel("Context size")).toHaveValue("8192");
  await expect(page.getByLabel("Base URL")).toHaveValue(endpoint.baseUrl);

  await button(page, "Test connection").click();
  await endpoint.passConnectionTest();
  await expect(page.getByText("It works: it edited a sample plan.")).toBeVisible();
  await expectPresentable(page, "setup-model");
  await page.getByLabel("Daily budget for each account").fill("500000");
  await button(page, "Save and continue").click();

  await button(page, "Create link").click();
  await expect(page.getByLabel("Invite link")).toHaveValue(/\/join#./);
  const steps = page.getByRole("list", { name: "Set-up" }).getByRole("listitem");
  await expect(steps).toHaveText(["Account", "Model", "3Team", "4Room"]);
  await expectPresentable(page, "setup-team");
  await page.getByRole("link", { name: "Continue" }).click();

  await page.getByLabel("Title").fill("Billing migration");
  await expectPresentable(page, "setup-room");
  await button(page, "Create room").click();
  await expect(page.getByRole("link", { name: "Billing migration" })).toHaveAttribute(
    "aria-current",
    "page",
  );
  const { providers } = await server.admin.call<ProviderList>("GET", "/providers");
  expect(providers).toMatchObject([
    { model: "scripted-small", contextTokens: 8192, hasSharedKey: true, default: true },
  ]);
  expect(providers[0]?.budget).toEqual({ tokensPerDay: 10_000_000, tokensPerAccount: 500_000 });
  await page.goto("/setup/model");
  await expect(page.getByText("is saved. A check shows whether it answers.")).toBeVisible();
});

test("a failed connection test names the cause, and the model can be skipped", async ({
  page,
  server,
  endpoint,
}) => {
  await page.goto(await server.setupLink());
  await submitAccount(page, "Create account", "alice");
  await page.getByRole("radio", { name: "Other" }).check();
  await page.getByLabel("Base URL").fill(endpoint.baseUrl);
  await page.getByRole("textbox", { name: "Model" }).fill("scripted-large");
  await page.getByLabel("Context size").fill("8192");
  await button(page, "Test connection").click();
  (await endpoint.next()).refuse(401, "Incorrect API key provided");
  await expect(page.getByRole("alert")).toContainText("Incorrect API key provided");
  await button(page, "Save and continue").click();
  const doubt = page.getByRole("dialog", { name: "didn’t accept" });
  await expect(doubt).toContainText("Incorrect API key provided");
  await button(doubt, "Cancel").click();

  await page.getByRole("link", { name: "Skip for now" }).click();
  // Only a step that was done loses its number to a tick.
  const steps = page.getByRole("list", { name: "Set-up" }).getByRole("listitem");
  await expect(page.getByRole("heading", { name: "Invite your team" })).toBeVisible();
  await expect(steps).toHaveText(["Account", "2Model", "3Team", "4Room"]);
  await page.getByRole("link", { name: "Continue" }).click();
  await page.getByRole("link", { name: "I’ll do this later" }).click();
  await expect(page.getByText("No model is connected")).toBeVisible();
  await expect(page.getByRole("heading", { name: "Start a plan" })).toBeVisible();
  await expectPresentable(page, "home-empty");
});

test("a missing, wrong or used link says what to do", async ({ page, server }) => {
  await page.goto("/");
  await expect(page.getByRole("heading", { name: "Open the set-up link" })).toBeVisible();
  await expectPresentable(page, "setup-missing");

  await page.goto("/setup#mistyped");
  await submitAccount(page, "Create account", "alice");
  await expect(page.getByRole("alert")).toContainText("link");

  await server.admin.call("POST", "/users", { handle: "bob", admin: true });
  await page.goto(await server.setupLink());
  await page.reload();
  await page.getByRole("link", { name: "Go to sign-in" }).click();
  await expect(page.getByRole("heading", { name: "Sign in" })).toBeVisible();
});
