// The client package as its user gets it: packed, installed elsewhere, and run by plain Node.

import { execFile, spawn } from "node:child_process";
import { once } from "node:events";
import { copyFile, mkdtemp, readFile, rm, writeFile } from "node:fs/promises";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { createInterface } from "node:readline";
import { promisify } from "node:util";
import type { CreatedToken, EntryPage } from "../src/protocol/generated";
import { test as base, createRoom, expect, say } from "./fixtures";

const WEB = join(import.meta.dirname, "..");
const run = promisify(execFile);

/** Installs the package in `project`, with the README's example and a program of ours. */
async function install(project: string): Promise<void> {
  const inProject = { cwd: project };
  await writeFile(join(project, "package.json"), '{ "type": "module" }');
  const packed = await run("npm", ["pack", "--silent", join(WEB, "src/client")], inProject);
  // Its one dependency is copied from here, so that no registry is needed.
  const sources = [`./${packed.stdout.trim()}`, join(WEB, "node_modules/ws")];
  await run("npm", ["install", "--offline", "--install-links", ...sources], inProject);

  await copyFile(join(WEB, "e2e/fixtures/consumer.ts.txt"), join(project, "consumer.ts"));
  const types = ["--typeRoots", join(WEB, "node_modules/@types"), "--types", "node"];
  const strict = ["--strict", "--module", "nodenext", "--target", "es2023", "--lib", "es2023"];
  await run(join(WEB, "node_modules/.bin/tsc"), [...strict, ...types, "consumer.ts"], inProject);

  const readme = await readFile(join(project, "node_modules/planroom-client/README.md"), "utf8");
  await writeFile(join(project, "example.js"), readme.match(/```js\n([^`]+)/)?.[1] ?? "");
}

const test = base.extend<{ project: string }>({
  isolation: "own",
  // biome-ignore lint/correctness/noEmptyPattern: Playwright reads the needs from this pattern.
  project: async ({}, use) => {
    const project = await mkdtemp(join(tmpdir(), "planroom-consumer-"));
    await install(project);
    await use(project);
    await rm(project, { recursive: true, force: true });
  },
});

test("a Node program sends, streams an answer, and resumes after a restart", async ({
  server,
  account,
  model,
  project,
}) => {
  const alice = await account("alice");
  const room = await createRoom(alice);
  const made = await alice.api.call<CreatedToken>("POST", "/users/alice/tokens", { name: "bot" });
  const settings = { PLANROOM_URL: server.url, PLANROOM_TOKEN: made.token, PLANROOM_ROOM: room.id };
  const options = { cwd: project, env: { ...process.env, ...settings } };

  const example = run(process.execPath, ["example.js"], options);
  (await model.next()).finish("Only the notes.");
  expect((await example).stdout).toBe("Only the notes.");

  const program = spawn(process.execPath, ["consumer.js"], options);
  const exited = once(program, "exit");
  program.stderr.pipe(process.stderr);
  const lines = createInterface(program.stdout)[Symbol.asyncIterator]();
  const next = async (): Promise<unknown> => JSON.parse((await lines.next()).value);
  try {
    expect(await next()).toEqual({ badToken: "unauthorized", emptyMessage: "empty" });
    const first = await model.next();
    first.say("Reading");
    expect(await next()).toBe("Reading");
    expect(await next(), "a request that is withdrawn").toBe("not_found");
    await say(alice, room, "meanwhile");
    first.callTool("read_plan");
    (await model.next()).finish("Done 😀");
    expect(await next()).toBe("\n\nDone 😀");
    (await model.next()).refuse(400, "No such model");
    expect(await next()).toEqual(["failed", expect.stringContaining("No such model")]);

    await server.stop();
    expect(await next()).toBe("offline");
    await server.start();
    await say(alice, room, "after the restart");
    const held = await next();
    const { entries } = await alice.api.call<EntryPage>("GET", `${room.path}/entries`);
    expect(held).toEqual({ entries, resumed: true });
    expect(entries.filter(({ text }) => text === "written offline")).toHaveLength(1);

    await alice.api.call("DELETE", `/users/alice/tokens/${made.id}`);
    expect(await next()).toBe("unauthorized");
    expect(await exited).toEqual([0, null]);
  } finally {
    program.kill();
  }
});
