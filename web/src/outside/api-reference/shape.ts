// Reads a JSON Schema as a person would: a type's name, its limits, and its fields or kinds.

import { nameOf, type Schema } from "./openapi";

type Schemas = Record<string, Schema>;

type Shape = Schema & { name?: string };

function merge(base: Shape, more: Schema): Shape {
  return {
    ...base,
    ...more,
    properties: { ...base.properties, ...more.properties },
    required: [...(base.required ?? []), ...(more.required ?? [])],
  };
}

/** Follows references, and drops `null`, which means the same as leaving a field out. */
export function resolve(schema: Schema, schemas: Schemas): Shape {
  const { $ref, anyOf, ...own } = schema;
  const target = $ref ? schemas[nameOf($ref)] : anyOf?.find(({ type }) => type !== "null");
  if (!target) return own;
  return merge({ ...resolve(target, schemas), ...($ref && { name: nameOf($ref) }) }, own);
}

/** The shapes of a union, however deeply it nests, each with the fields that they all share. */
export function kindsOf({ oneOf = [], properties, required }: Shape, schemas: Schemas): Shape[] {
  return oneOf.flatMap((choice) => {
    const kind = resolve(choice, schemas);
    const kinds = kind.oneOf ? kindsOf(kind, schemas) : [kind];
    return kinds.map((each) => merge(each, { properties, required }));
  });
}

/** The values of an enumeration. Empty for any other type. */
export function valuesOf(shape: Schema): { value: string; description?: string }[] {
  if (shape.oneOf) return shape.oneOf.flatMap(valuesOf);
  if (shape.enum) return shape.enum.map((value) => ({ value: JSON.stringify(value) }));
  if (shape.const === undefined) return [];
  return [{ value: JSON.stringify(shape.const), description: shape.description }];
}

export function labelOf(shape: Shape, schemas: Schemas): string {
  if (shape.items) return `${labelOf(resolve(shape.items, schemas), schemas)}[]`;
  if (shape.const !== undefined) return JSON.stringify(shape.const);
  return shape.name ?? [shape.type ?? "any"].flat()[0] ?? "any";
}

function range(least: number | undefined, most: number | undefined, unit: string): string[] {
  const [from, to] = [least, most].map((bound) => bound?.toLocaleString("en"));
  if (to) return [from ? `${from} to ${to}${unit}` : `up to ${to}${unit}`];
  return least ? [`at least ${from}${unit}`] : [];
}

/** What its label leaves unsaid. */
export function limitsOf(shape: Shape): string[] {
  return [
    ...(shape.name && shape.type === "string" ? ["string"] : []),
    ...range(shape.minimum, shape.maximum, ""),
    ...range(shape.minLength, shape.maxLength, " characters"),
    ...range(shape.minItems, shape.maxItems, " items"),
    ...(shape.default && !Array.isArray(shape.default) ? [`default ${shape.default}`] : []),
  ];
}
