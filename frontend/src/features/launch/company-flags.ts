/** The command line's words for the targets of a launch. */
import type { Schemas } from "@/api/types";
import { flags } from "@/lib/shell";

/** `PREFIXname=value` for each value that is given. */
export const assignments = (values: object = {}, prefix = "") =>
  Object.entries(values).flatMap(([name, value]) => (value == null ? [] : `${prefix}${name}=${value}`));

export function companyFlags({ client, address, database, together, neighbours, powered_on }: Schemas["PreviewIn"]) {
  return [
    ...Object.entries({ client, address, database }).flatMap(([name, value]) =>
      flags(`--${name}`, value ? [value] : []),
    ),
    ...flags(
      "--together",
      together?.map(({ target, volumes, ...own }) => [target, ...assignments(own), ...assignments(volumes)].join(",")),
    ),
    ...flags(
      "--neighbour",
      neighbours?.map(({ target, workload, params, volumes }) =>
        [target, workload, ...assignments(params), ...assignments(volumes, "volume.")].join(","),
      ),
    ),
    ...flags("--powered-on", powered_on),
  ];
}
