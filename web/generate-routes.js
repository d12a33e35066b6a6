// Writes the types of the API's routes from its description. Each type check runs this first.

import { readFileSync, writeFileSync } from "node:fs";
import openapiTS, { astToString } from "openapi-typescript";
import ts from "typescript";

const SOURCE = new URL("../docs/openapi.json", import.meta.url);
const PROTOCOL = new URL("src/protocol/generated.ts", import.meta.url);
const TARGET = new URL("src/api/routes.generated.ts", import.meta.url);

const description = JSON.parse(readFileSync(SOURCE, "utf8"));
description.paths = Object.fromEntries(
  Object.entries(description.paths)
    .filter(([path]) => path.startsWith("/api/v1/"))
    .map(([path, operations]) => [path.slice("/api/v1".length), operations]),
);
// Where the protocol has a type, its schema only points to that, so that there is one copy of it.
const { schemas } = description.components;
for (const [, name] of readFileSync(PROTOCOL, "utf8").matchAll(/^export type (\w+)/gm)) {
  if (name in schemas) schemas[name] = { type: "object", "x-type": `Protocol.${name}` };
}

const types = await openapiTS(description, {
  transform: (schema) => schema["x-type"] && ts.factory.createTypeReferenceNode(schema["x-type"]),
});
const header = 'import type * as Protocol from "../protocol/generated";\n';
writeFileSync(TARGET, header + astToString(types));
