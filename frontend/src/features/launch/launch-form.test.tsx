import { screen, waitFor } from "@testing-library/react";
import { http, HttpResponse } from "msw";
import { beforeEach, expect, test, vi } from "vitest";
import type { Schemas } from "@/api/types";
import { show } from "@/testing/render";
import { problem, server } from "@/testing/server";
import { LaunchForm } from "./launch-form";

const orNull = (kind: object) => ({ anyOf: [kind, { type: "null" }], default: null });
const workload = {
  name: "fio",
  title: "fio",
  description: "",
  volume_roles: ["data"],
  params_schema: {
    $defs: { Engine: { enum: ["psync", "libpmem"] } },
    properties: {
      ioengine: { title: "Engine", ...orNull({ $ref: "#/$defs/Engine" }) },
      direct: { title: "Direct", ...orNull({ type: "boolean" }) },
      users: { title: "Users", ...orNull({ type: "integer" }) },
      node: { title: "Node", advanced: true, ...orNull({ type: "integer" }) },
    },
  },
};
const sql = { ...workload, name: "sql", volume_roles: ["data", "log"], takes_client: true, databases: ["mysql"] };
const target = {
  name: "db",
  platform: "native",
  facts: { fio_engines: ["psync"] },
  volumes: [
    { name: "ssd", storage: "nvme", is_default: true },
    { name: "pm", storage: "pmem", is_default: false },
  ],
} as Schemas["TargetOut"];
const guest = { ...target, name: "vm", platform: "kvm", host: "kvm-2" } as Schemas["TargetOut"];
const launched = vi.fn();
const open = (initial = {}) =>
  show(
    <LaunchForm
      workloads={[workload, sql]}
      targets={[target, guest]}
      initial={{ study: "s", ...initial }}
      onLaunched={vi.fn()}
    />,
  );

beforeEach(() => {
  launched.mockClear();
  server.use(
    http.get("/api/v1/studies", () => HttpResponse.json({ items: [], next_cursor: null })),
    http.post<never, Schemas["PreviewIn"]>("/api/v1/runs/preview", async ({ request }) =>
      (await request.json()).params?.users === "0"
        ? problem(422, "bad_parameters", "users: too few", { "params.users": "too few" })
        : HttpResponse.json({ params: { users: 16 }, labels: {}, files: {}, findings: [], expected_s: 90 }),
    ),
    http.post("/api/v1/runs", async ({ request }) => HttpResponse.json(launched(await request.json()) ?? {})),
  );
});

test("the form follows the schema, the target and the preview", async () => {
  const { user } = open();
  const users = screen.getByLabelText(/Users/);
  await waitFor(() => expect(users).toHaveAttribute("placeholder", "16"));
  expect(screen.getByText("libpmem (not on this target)")).toBeDisabled();
  expect(screen.getByLabelText(/Node/)).not.toBeVisible();
  await user.type(users, "0");
  await waitFor(() => expect(users).toHaveAccessibleDescription("too few"));
});

test("only what was entered is sent, and off is not taken for empty", async () => {
  const { user } = open({ param: ["users="] });
  await user.selectOptions(screen.getByLabelText(/Direct/), "off");
  await user.click(screen.getByText("Launch 3 runs"));
  await waitFor(() => expect(launched).toHaveBeenCalled());
  expect(launched).toHaveBeenCalledWith({
    workload: "fio",
    target: "db",
    study: "s",
    volumes: { data: "ssd" },
    params: { direct: "false" },
    labels: {},
    repeat: 3,
  });
});

test("the longest wait in the queue is sent in seconds, and what is no time is not sent", async () => {
  const { user } = open();
  const wait = screen.getByLabelText("Longest wait in the queue");
  await user.type(wait, "30x{Enter}");
  expect(wait).toHaveAccessibleDescription(/Give a time/);
  await user.type(wait, "{Backspace}m{Enter}");
  await waitFor(() => expect(launched).toHaveBeenCalled());
  expect(launched.mock.calls).toMatchObject([[{ queue_timeout_s: 1800 }]]);
  expect(screen.getByRole("group", { name: "the command" })).toHaveTextContent("--queue-timeout 1800");
});

test("a volume that the target lacks is not swapped for its default", () => {
  open({ volume: ["data=gone"] });
  expect(screen.getByLabelText("Volume")).toHaveValue("gone");
});

test("a link fills in a migration, and a refusal stands at its field", async () => {
  const items = ["kvm-1", "kvm-2", "esxi-1"].map((name) => ({ name, kind: name.split("-")[0] }));
  server.use(
    http.get("/api/v1/hosts", () => HttpResponse.json({ items, next_cursor: null })),
    http.post("/api/v1/runs/preview", () => problem(422, "invalid", "no", { "migration.bandwidth": "not a size" })),
  );
  const { user } = open({ target: "vm", migration: ["to=kvm-1", "count=3", "bandwidth=fast"] });
  await waitFor(() => expect(screen.getByLabelText("Bandwidth cap")).toHaveAccessibleDescription(/not a size/));
  expect(screen.getByLabelText("Destination")).toHaveTextContent(/^kvm-1$/);
  await user.clear(screen.getByLabelText("Bandwidth cap"));
  await user.click(screen.getByLabelText("Auto-converge"));
  expect(screen.getByText(/--migrate-to kvm-1 \\ --migrate-count 3 \\ --auto-converge/)).toBeVisible();
  await user.click(screen.getByText("Launch 3 runs"));
  await waitFor(() => expect(launched).toHaveBeenCalled());
  expect(launched.mock.lastCall?.[0].migration).toEqual({ to: "kvm-1", count: "3", auto_converge: true });
});

test("each role has its volume, unless an existing database brings its own", async () => {
  const databases = [
    { name: "orders", dbms: "mysql" },
    { name: "erp", dbms: "oracle" },
  ];
  server.use(http.get("/api/v1/targets/db/databases", () => HttpResponse.json(databases)));
  const { user } = open({ workload: "sql", neighbour: ["?target=vm&workload=fio&param=users=2"] });
  const command = screen.getByRole("group", { name: "the command" });
  await user.selectOptions(screen.getByLabelText("Volume for log"), "pm");
  expect(command).toHaveTextContent("--volume data=ssd \\ --volume log=pm");
  expect(command).toHaveTextContent("--neighbour vm,fio,users=2,volume.data=ssd");

  await user.selectOptions(screen.getByLabelText("Database"), await screen.findByText("orders · MySQL"));
  expect(screen.queryByText(/erp/)).toBeNull();
  await user.selectOptions(screen.getByLabelText("Load client"), "vm");
  await user.click(screen.getByText("Launch 3 runs"));
  await waitFor(() => expect(launched).toHaveBeenCalled());
  const { volumes, database, client } = launched.mock.lastCall?.[0] ?? {};
  expect({ volumes, database, client }).toEqual({ volumes: {}, database: "orders", client: "vm" });
});
