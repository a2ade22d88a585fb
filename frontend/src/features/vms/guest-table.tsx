import { DataTable } from "@/components/ui/data-table";
import { ButtonLink, TextLink } from "@/components/ui/links";
import { Aside } from "@/components/ui/values";
import { ForMembers } from "@/features/accounts/only";
import { isAtWork, type Target } from "@/features/hosts/queries";
import { VolumeNames } from "@/features/hosts/volumes";
import { GuestStatus } from "./job-progress";

export const takesRuns = (target: Target) =>
  target.volumes.some((volume) => volume.provision?.ready ?? true) &&
  !["provisioning", "needs_host_key"].includes(target.state);

export function GuestTable({ targets }: { targets: Target[] }) {
  return (
    <DataTable
      name="targets"
      rows={targets}
      rowKey={(target) => target.id}
      columns={[
        {
          title: "Target",
          cell: ({ name, created, changed }) => (
            <>
              <TextLink to="/targets/$target" params={{ target: name }} fw={500}>
                {name}
              </TextLink>
              <Aside>{created ? "made by pmemdash" : changed && "changed, and not put back yet"}</Aside>
            </>
          ),
        },
        {
          title: "State",
          cell: (target) => (
            <>
              <GuestStatus target={target} />
              <Aside>{isAtWork(target) ? target.job?.doing : target.job?.failure?.message}</Aside>
            </>
          ),
        },
        { title: "Volumes", wide: true, cell: (target) => <VolumeNames volumes={target.volumes} /> },
        {
          title: "Actions",
          header: null,
          numeric: true,
          cell: (target) =>
            takesRuns(target) && (
              <ForMembers>
                <ButtonLink to="/launch" search={{ target: target.name }} size="compact-xs">
                  Launch
                </ButtonLink>
              </ForMembers>
            ),
        },
      ]}
    />
  );
}
