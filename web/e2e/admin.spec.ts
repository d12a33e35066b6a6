import { expect, expectPresentable, PASSWORD, test } from "./fixtures";
import { button, row, submitAccount } from "./fixtures/forms";

test("an admin makes, promotes and disables an account, and the log shows it", async ({
  page: dorasPage,
  member,
}) => {
  const { page } = await member("alice", { admin: true });
  await page.goto("/settings/people");
  await button(page, "New account").click();
  await page.getByLabel("Handle").fill("Dora");
  await page.getByLabel("First password").fill(PASSWORD);
  await button(page, "Create account").click();
  await expect(row(page, "People", "dora")).toBeVisible();

  await dorasPage.goto("/settings/people");
  await submitAccount(dorasPage, "Sign in", "dora");
  await expect(dorasPage.getByText("Only the server’s admins can open this page")).toBeVisible();

  await button(page, "Manage dora").click();
  await page.getByRole("menuitem", { name: "Make admin" }).click();
  await button(page, "Make admin").click();
  await expect(row(page, "People", "dora")).toContainText("Admin");
  await button(page, "Manage dora").click();
  await page.getByRole("menuitem", { name: "Disable" }).click();
  await button(page, "Disable account").click();
  await expect(row(page, "People", "dora")).toContainText("Disabled");
  await expectPresentable(page, "people");

  await page.getByRole("link", { name: "Audit log" }).click();
  await expect(row(page, "Events", "").first()).toContainText(/alice.*disabled.*dora/);
  await expectPresentable(page, "audit");
});

test("a provider keeps its shared key through an edit until that is turned off", async ({
  member,
  endpoint,
}) => {
  const { page } = await member("alice", { admin: true });
  await page.goto("/settings/providers");
  await button(page, "Add provider").click();
  await page.getByRole("radio", { name: "Other" }).check();
  await page.getByLabel("Base URL").fill(endpoint.baseUrl);
  await page.getByLabel("API key").fill("sk-shared-by-alice");
  await page.getByRole("textbox", { name: "Model" }).fill("scripted-large");
  await button(page, "Save provider").click();
  await expect(page.getByLabel("Context size")).toBeFocused();
  await page.getByLabel("Context size").fill("8192");
  await button(page, "More options").click();
  await button(page, "Add a header").click();
  await page.getByLabel("Header 1", { exact: true }).fill("Authorization");
  await page.getByLabel("Value of header 1").fill("Token {key}");
  await button(page, "Save provider").click();

  await button(page, "Edit custom").click();
  await expect(page.getByLabel("Value of header 1")).toHaveAttribute("placeholder", "Stored");
  await page.getByRole("textbox", { name: "Model" }).fill("scripted-small");
  await button(page, "Test connection").click();
  expect(await endpoint.passConnectionTest()).toBe("Token sk-shared-by-alice");
  await expect(page.getByText("It works")).toBeVisible();
  await expectPresentable(page, "provider-edit");
  await button(page, "Save provider").click();
  await expect(row(page, "Providers", "scripted-small")).toContainText("Shared key");
  await expectPresentable(page, "providers");

  await button(page, "Edit custom").click();
  await expect(page.getByLabel("Daily budget in all")).toHaveValue("10000000");
  await page.getByLabel("Base URL").fill(endpoint.baseUrl.replace("http:", "https:"));
  await page.getByLabel("Value of header 1").fill("Token {key}");
  await button(page, "Save provider").click();
  const moving = page.getByRole("dialog", { name: "Move custom" });
  await expect(moving).toContainText("every member’s key for it, the stored shared key and its");
  await button(moving, "Cancel").click();
  await page.getByLabel("Base URL").fill(endpoint.baseUrl);
  await page.getByRole("switch", { name: "Share this key" }).click();
  await button(page, "Save provider").click();
  await expect(row(page, "Providers", "scripted-small")).not.toContainText("Shared key");

  await button(page, "Delete custom").click();
  await button(page, "Delete provider").click();
  await expect(page.getByRole("heading", { name: "No model is connected yet" })).toBeVisible();
});
