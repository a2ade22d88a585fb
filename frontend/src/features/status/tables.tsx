import type { Schemas } from "@/api/types";
import { DataTable } from "@/components/ui/data-table";
import { Age, Aside, Status } from "@/components/ui/values";
import { count, MISSING } from "@/lib/numbers";
import { formatDuration } from "@/lib/time";

const KINDS = { worker: "Worker", ingest: "Ingest worker", scheduler: "Scheduler" };

export function QueueTable({ queues }: { queues: Schemas["QueueStatus"][] }) {
  return (
    <DataTable
      name="queues"
      rows={queues}
      rowKey={(queue) => queue.name}
      columns={[
        {
          title: "Queue",
          cell: ({ site, host_count }) => (
            <>
              {site === null ? "Ingest" : `Site ${site}`}
              <Aside>{site === null ? "Parsing and plans" : count(host_count, "host")}</Aside>
            </>
          ),
        },
        {
          title: "Workers",
          cell: ({ worker_count }) => <Status look={worker_count ? "good" : "error"}>{worker_count || "None"}</Status>,
        },
        { title: "Waiting runs", numeric: true, cell: (queue) => queue.waiting_runs.toLocaleString("en-US") },
        { title: "Waiting jobs", numeric: true, cell: (queue) => queue.waiting_jobs.toLocaleString("en-US") },
        {
          title: "Oldest waiting run",
          numeric: true,
          cell: ({ oldest_waiting_run_s: waited }) => (waited === null ? MISSING : formatDuration(waited)),
        },
      ]}
    />
  );
}

export function ProcessTable({ processes, now }: Pick<Schemas["StatusOut"], "processes" | "now">) {
  return (
    <DataTable
      name="workers and schedulers"
      rows={processes}
      rowKey={(one) => one.id}
      columns={[
        {
          title: "Kind",
          cell: ({ kind, sites }) => (
            <>
              {KINDS[kind]}
              {sites.length > 0 && <Aside>{`${sites.length > 1 ? "Sites" : "Site"} ${sites.join(", ")}`}</Aside>}
            </>
          ),
        },
        {
          title: "State",
          cell: ({ alive, seen_at }) =>
            alive ? (
              <Status look="good">Alive</Status>
            ) : (
              <Status look="warning">
                Silent for {formatDuration((Date.parse(now) - Date.parse(seen_at)) / 1000)}
              </Status>
            ),
        },
        {
          title: "Machine",
          cell: ({ machine, pid }) => (
            <>
              {machine}
              <Aside>Process {pid}</Aside>
            </>
          ),
        },
        { title: "Version", wide: true, cell: (one) => one.version },
        { title: "Started", wide: true, cell: (one) => <Age of={one.started_at} /> },
        {
          title: "Steps at once",
          numeric: true,
          wide: true,
          cell: (one) => (one.kind === "scheduler" ? MISSING : one.concurrency),
        },
      ]}
    />
  );
}
