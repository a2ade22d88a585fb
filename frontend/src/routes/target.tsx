import { Group, SimpleGrid, Stack } from "@mantine/core";
import { useQuery } from "@tanstack/react-query";
import { useParams } from "@tanstack/react-router";
import { DialogButton } from "@/components/ui/dialog-button";
import { IconPlus } from "@/components/ui/icons";
import { ButtonLink, TextLink } from "@/components/ui/links";
import { Loaded } from "@/components/ui/loaded";
import { Page, Section } from "@/components/ui/page";
import { Redirect } from "@/components/ui/redirect";
import { Facts } from "@/components/ui/values";
import { ForMembers } from "@/features/accounts/only";
import { useIsAdmin } from "@/features/accounts/queries";
import { Databases } from "@/features/databases/databases";
import { environmentFacts, SYSTEMS } from "@/features/hosts/facts";
import { HostCheck } from "@/features/hosts/host-check";
import { HostKey } from "@/features/hosts/host-key";
import { loginFacts } from "@/features/hosts/login-facts";
import type { Target } from "@/features/hosts/queries";
import { Volumes } from "@/features/hosts/volumes";
import { GuestForm } from "@/features/vms/guest-form";
import { takesRuns } from "@/features/vms/guest-table";
import { GuestVm } from "@/features/vms/guest-vm";
import { GuestStatus, JobProgress } from "@/features/vms/job-progress";
import { targetQuery } from "@/features/vms/queries";
import { RemoveGuest } from "@/features/vms/remove-guest";
import { StorageForm } from "@/features/vms/storage-form";
import { valueName } from "@/lib/labels";

function Guest({ target }: { target: Target }) {
  const admin = useIsAdmin();
  const unborn = target.created && !target.vm;
  const obstacle =
    target.system === "windows"
      ? "In Windows, add and format a device yourself, then add it as a volume."
      : !target.changes_allowed && "New storage needs changes to this VM to be allowed.";
  return (
    <Page
      title={target.name}
      about={
        <Group gap="0 16px">
          <GuestStatus target={target} />
          <span>
            {SYSTEMS[target.system]} guest on the {valueName("platform", target.platform)} host{" "}
            <TextLink to="/hosts/$host" params={{ host: target.host }} underline="always">
              {target.host}
            </TextLink>
          </span>
        </Group>
      }
      actions={
        <>
          {admin && <RemoveGuest target={target} />}
          {admin && (
            <DialogButton label="Edit" title={`Edit ${target.name}`}>
              {(close) => <GuestForm of={{ target }} onDone={close} />}
            </DialogButton>
          )}
          {takesRuns(target) && (
            <ForMembers>
              <ButtonLink to="/launch" search={{ target: target.name }}>
                Launch here
              </ButtonLink>
            </ForMembers>
          )}
        </>
      }
    >
      <JobProgress job={target.job} />
      <HostKey owner={target} />
      <Volumes
        target={target}
        note={obstacle}
        moreActions={
          <DialogButton
            label="New storage"
            title={`Give ${target.name} new storage`}
            variant={target.volumes.length ? "default" : "filled"}
            size="xs"
            leftSection={<IconPlus size={14} />}
            disabled={Boolean(obstacle) || !target.vm}
          >
            {(close) => <StorageForm target={target} onDone={close} />}
          </DialogButton>
        }
      />
      <SimpleGrid cols={{ base: 1, md: 2 }} style={{ alignItems: "start" }}>
        <Stack miw={0}>
          <GuestVm target={target} />
          {!unborn && <HostCheck owner={target} />}
        </Stack>
        <Section title="Details">
          <Facts
            items={[...loginFacts(target.ssh), ["Work directory", target.work_dir], ...environmentFacts(target.facts)]}
          />
        </Section>
      </SimpleGrid>
      <Databases target={target} />
    </Page>
  );
}

export default function TargetPage() {
  const target = useQuery(targetQuery(useParams({ from: "/app/targets/$target" }).target));
  return (
    <Loaded query={target}>
      {(found) => (found.platform === "native" ? <Redirect to="/hosts" /> : <Guest target={found} />)}
    </Loaded>
  );
}
