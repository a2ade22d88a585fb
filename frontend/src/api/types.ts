import type { components } from "./generated/schema";

export type Schemas = components["schemas"];
export type Labels = Record<string, string>;
export type Bound = Schemas["Cell"]["bound"];
