// Draws the README's picture from the running product, with a scripted model: `npm run picture`.

import { createRoom, expect, PROVIDER, test } from "./fixtures";
import { planOn } from "./fixtures/plan";
import { RoomView } from "./fixtures/room";

const PLAN = `# Move billing to Postgres

Invoices leave MySQL with **no downtime**, and every step has a way back.

## Steps

1. **Write to both.** MySQL stays the source of truth.
2. **Backfill** old invoices in batches of 5,000.
3. **Compare** the two each night, then move reads behind \`billing_v2\`.

## Before the cutover

- [x] Restore last night's backup on staging
- [ ] Rehearse the rollback

| Check | Expected | Stop if |
| --- | --- | --- |
| Invoices on each side | Equal | Any differ |
| Read latency, p99 | Under 40 ms | Over 80 ms |

## Rollback

Turn the flag off.
`;

test.use({ isolation: "own", viewport: { width: 1440, height: 900 }, deviceScaleFactor: 1.5 });

test("the README's picture", async ({ member, model }) => {
  const [alice, bob] = [await member("alice"), await member("bob")];
  const room = await createRoom(alice, { title: "Billing migration", editors: [bob] });
  await alice.api.call("PUT", `/rooms/${room.id}/plan`, PLAN);
  await alice.api.call("PUT", `/me/credentials/${PROVIDER}`, { secret: "a-key-for-the-picture" });
  const [hers, his] = [await RoomView.open(alice, room), await RoomView.open(bob, room)];

  await his.send("Invoices must stay immutable, even during a rollback.");
  await expect(hers.entry("immutable")).toBeVisible();
  await hers.send("@planner tighten the rollback with that in mind");
  const rollback = "Turn the flag off. Both sides get every write, so no invoice is rewritten.";
  const edits = [{ old: "Turn the flag off.", new: rollback }];
  (await model.next()).callTool("edit_plan", { edits });
  (await model.next()).finish("Done. A rollback now only moves reads, as @bob needs.");
  await expect(his.stop).toBeHidden();

  await his.send("@planner what could still go wrong?");
  (await model.next()).say("The backfill can race a refund on the same invoice, so");
  await hers.send("@planner then add an owner to each step");
  await planOn(bob.page).editor.getByText("Rehearse the rollback").dblclick();
  await expect(hers.queue).toContainText("add an owner");
  await expect(hers.entry("race a refund")).toBeVisible();
  await alice.page.screenshot({ path: "../docs/room.png" });
});
