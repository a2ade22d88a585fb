import { Box, Button, Stack, Text, Title } from "@mantine/core";
import { useDocumentTitle } from "@mantine/hooks";
import { useMutation } from "@tanstack/react-query";
import { useNavigate } from "@tanstack/react-router";
import { api, unwrap } from "@/api/client";
import { useIdempotencyKey } from "@/api/idempotency";
import { ErrorCallout } from "@/components/ui/callout";
import { IconPlayerPlay } from "@/components/ui/icons";
import { ButtonLink, TextLink } from "@/components/ui/links";
import { ForAdmins } from "@/features/accounts/only";
import { useIsAdmin, useIsMember } from "@/features/accounts/queries";
import { PublishedStudies } from "@/features/studies/published-studies";

function QuickStart() {
  const navigate = useNavigate();
  const keyed = useIdempotencyKey();
  const start = useMutation({
    mutationFn: () => unwrap(api.POST("/api/v1/quick-start", { params: keyed() })),
    onSuccess: ({ batch }) => navigate({ to: "/batches/$batch", params: { batch }, search: { finish: "chart" } }),
  });
  return (
    <>
      <Text size="lg" c="dimmed">
        pmemdash runs fio on this machine's disk and in its RAM, three trials a side, and charts the ratio. It takes a
        minute or two and writes only small scratch files.
      </Text>
      <Button
        size="lg"
        my="sm"
        maw="100%"
        leftSection={<IconPlayerPlay size={18} />}
        loading={start.isPending}
        onClick={() => start.mutate()}
      >
        Compare disk with RAM
      </Button>
      <ErrorCallout error={start.error} />
      <Text c="dimmed">
        Or <TextLink to="/upload">upload results</TextLink> that you have
        <ForAdmins>
          , or <TextLink to="/hosts">register a host</TextLink>
        </ForAdmins>
        .
      </Text>
    </>
  );
}

function FirstSteps({ hasTarget }: { hasTarget: boolean }) {
  if (!useIsAdmin() && !hasTarget) {
    return (
      <Text size="lg" c="dimmed">
        <TextLink to="/upload">Upload results</TextLink> that you have, or ask an admin to register a host.
      </Text>
    );
  }
  return (
    <>
      <Text size="lg" c="dimmed">
        {hasTarget
          ? "Launch a benchmark"
          : "Register a Linux host that pmemdash can reach over SSH, then launch a benchmark"}{" "}
        on two kinds of storage. pmemdash pairs the runs and charts the ratio.
      </Text>
      <ButtonLink size="lg" my="sm" to={hasTarget ? "/launch" : "/hosts"}>
        {hasTarget ? "Launch a benchmark" : "Register a host"}
      </ButtonLink>
      <Text c="dimmed">
        Or <TextLink to="/upload">upload results</TextLink> that you have: fio, iostat or perfmon files.
      </Text>
    </>
  );
}

/** The home page of an instance with no runs. */
export function Welcome({ targets }: { targets: string[] }) {
  useDocumentTitle("Welcome · pmemdash");
  const isMember = useIsMember();
  return (
    <Box maw={860} mx="auto">
      <Stack align="center" justify="center" ta="center" maw={540} mih="54dvh" mx="auto" pb="lg">
        <img src="/icon.svg" alt="" width={52} height={52} />
        <Title order={1} fz={30}>
          {isMember ? "Make your first comparison" : "No runs yet"}
        </Title>
        {!isMember ? (
          <Text size="lg" c="dimmed">
            Results appear here once a member launches or uploads some.
          </Text>
        ) : targets.includes("local") ? (
          <QuickStart />
        ) : (
          <FirstSteps hasTarget={targets.length > 0} />
        )}
      </Stack>
      <PublishedStudies />
    </Box>
  );
}
