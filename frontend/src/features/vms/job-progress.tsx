import { Text } from "@mantine/core";
import type { Schemas } from "@/api/types";
import { Callout, FailureCallout } from "@/components/ui/callout";
import { Status } from "@/components/ui/values";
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
};
const titleOf = (job: Job) => TITLES[job.kind] ?? "Checking";

/** What a job is doing, or why it failed. A check's failure stands in its report instead. */
export function JobProgress({ job }: { job: Job | null | undefined }) {
  if (!job || job.status === "succeeded") return null;
  if (job.status === "failed") {
    return (
      job.failure && job.kind in TITLES && <FailureCallout title={`${titleOf(job)} failed`} failure={job.failure} />
    );
  }
  return (
    <Callout tone="info">
      <Status look="busy">{titleOf(job)}</Status>
      <Text c="dimmed" aria-live="polite">
        {job.doing ?? (job.status === "queued" ? "Waiting for a worker" : "Starting")}
      </Text>
    </Callout>
  );
}

export function GuestStatus({ target }: { target: Target }) {
  if (target.job && isAtWork(target)) return <Status look="busy">{titleOf(target.job)}</Status>;
  if (keyHasChanged(target)) return <Status look="error">Host key changed</Status>;
  return <State state={target.state} />;
}
