import { Button, Group, Text } from "@mantine/core";
import { api, unwrap } from "@/api/client";
import { useAction } from "@/api/query-client";
import type { Schemas } from "@/api/types";
import { Callout, FailureCallout } from "@/components/ui/callout";
import { Status } from "@/components/ui/values";
import { useIsAdmin } from "@/features/accounts/queries";
import { keyHasChanged, State } from "@/features/hosts/host-status";
import { isAtWork, type Target } from "@/features/hosts/queries";

type Job = Schemas["JobOut"];

const TITLES: Partial<Record<Job["kind"], string>> = {
  create_vm: "Creating the VM",
  add_storage: "Adding storage",
  remove_storage: "Removing storage",
  set_power: "Switching power",
  restore_vm: "Putting the VM back",
  remove_target: "Removing the target",
  remove_leftover: "Removing the leftover",
  discard_data_set: "Discarding a data set",
};
const titleOf = (job: Job) => TITLES[job.kind] ?? "Checking";

/** What a job is doing, or why it failed. A check's failure stands in its report instead. */
export function JobProgress({ job }: { job: Job | null | undefined }) {
  if (!job || job.status === "succeeded") return null;
  if (job.status === "failed") {
    const end = job.failure?.code === "cancelled" ? "was cancelled" : "failed";
    return (
      job.failure && job.kind in TITLES && <FailureCallout title={`${titleOf(job)} ${end}`} failure={job.failure} />
    );
  }
  return <AtWork key={job.id} job={job} />;
}

function AtWork({ job }: { job: Job }) {
  const admin = useIsAdmin();
  const cancel = useAction(
    () => unwrap(api.POST("/api/v1/jobs/{job_id}/cancel", { params: { path: { job_id: job.id } } })),
    ["hosts", "jobs"],
  );
  return (
    <Callout tone="info">
      <Group justify="space-between">
        <Status look="busy">{titleOf(job)}</Status>
        {admin && job.kind in TITLES && (
          <Button
            size="xs"
            variant="default"
            loading={cancel.isPending}
            disabled={job.cancel_requested}
            onClick={() => cancel.mutate()}
          >
            {job.cancel_requested ? "Cancelling" : "Cancel"}
          </Button>
        )}
      </Group>
      <Text c="dimmed" aria-live="polite">
        {job.doing ?? (job.status === "queued" ? "Waiting for a worker" : "Starting")}
      </Text>
      {cancel.error && <Text role="alert">{cancel.error.message}</Text>}
    </Callout>
  );
}

export function GuestStatus({ target }: { target: Target }) {
  if (target.job && isAtWork(target)) return <Status look="busy">{titleOf(target.job)}</Status>;
  if (keyHasChanged(target)) return <Status look="error">Host key changed</Status>;
  return <State state={target.state} />;
}
