import { Button, Group, Modal, TextInput } from "@mantine/core";
import { api, unwrap } from "@/api/client";
import type { Schemas } from "@/api/types";
import { ErrorCallout } from "@/components/ui/callout";
import { ConfirmButton } from "@/components/ui/confirm-button";
import { EditButton } from "@/components/ui/edit-button";
import { ForAdmins, ForMembers } from "@/features/accounts/only";
import { inStudy } from "@/features/studies/queries";
import { count } from "@/lib/numbers";
import { useBinAction } from "./queries";

function RestoreButton({ label = "Restore", restore }: { label?: string; restore: () => Promise<unknown> }) {
  const action = useBinAction(restore);
  return (
    <>
      <Button
        variant="default"
        size="compact-xs"
        flex="none"
        loading={action.isPending}
        onClick={() => action.mutate()}
      >
        {label}
      </Button>
      <Modal opened={action.isError} onClose={action.reset} title="It cannot be restored">
        <ErrorCallout error={action.error} />
      </Modal>
    </>
  );
}

function PurgeButton({ what, purge }: { what: string; purge: () => Promise<unknown> }) {
  const action = useBinAction(purge);
  return (
    <ForAdmins>
      <ConfirmButton
        small
        label="Purge"
        question={`Purge ${what}?`}
        consequence="The results, raw files and comments go for good. This cannot be undone."
        action={action}
      />
    </ForAdmins>
  );
}

export function RestoreRuns({ runs, label }: { runs: string[]; label?: string }) {
  return (
    <ForMembers>
      <RestoreButton label={label} restore={() => unwrap(api.POST("/api/v1/bin/runs/restore", { body: { runs } }))} />
    </ForMembers>
  );
}

export function PurgeRuns({ runs, what }: { runs: string[]; what: string }) {
  const body = { runs, confirm: true };
  return <PurgeButton what={what} purge={() => unwrap(api.POST("/api/v1/bin/runs/purge", { body }))} />;
}

export function BinnedRunActions({ run }: { run: Schemas["BinnedRun"] }) {
  return (
    <Group gap={4} wrap="nowrap" justify="flex-end">
      {!run.study_in_bin && <RestoreRuns runs={[run.id]} />}
      {!run.deleted_with_study && <PurgeRuns runs={[run.id]} what={`run ${run.number}`} />}
    </Group>
  );
}

export function BinnedStudyActions({ study }: { study: Schemas["BinnedStudy"] }) {
  const restore = (name?: string) =>
    unwrap(api.POST("/api/v1/bin/studies/{study}/restore", { ...inStudy(study.id), body: { name } }));
  const renamed = useBinAction<string>(restore);
  const purge = () =>
    unwrap(api.POST("/api/v1/bin/studies/{study}/purge", { ...inStudy(study.id), body: { confirm: true } }));
  return (
    <Group gap={4} wrap="nowrap" justify="flex-end">
      <ForMembers>
        {study.name_taken ? (
          <EditButton
            button="Restore"
            title="Restore it under another name"
            save="Restore"
            value={`${study.name} (restored)`}
            action={renamed}
          >
            {(name, setName) => (
              <TextInput
                label="Name"
                description={`Another study is now called ${study.name}.`}
                required
                data-autofocus
                value={name}
                onChange={(event) => setName(event.target.value)}
              />
            )}
          </EditButton>
        ) : (
          <RestoreButton restore={() => restore()} />
        )}
      </ForMembers>
      <PurgeButton what={`the study ${study.name}, with its ${count(study.run_count, "run")}`} purge={purge} />
    </Group>
  );
}
