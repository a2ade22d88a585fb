import { Button, Checkbox, Group, Text } from "@mantine/core";
import type { UseMutationResult } from "@tanstack/react-query";
import { type ReactNode, useEffect, useRef, useState } from "react";
import type { Schemas } from "@/api/types";
import { Callout, ErrorCallout, FailureCallout } from "@/components/ui/callout";
import { Facts, Status } from "@/components/ui/values";
import { useIsAdmin } from "@/features/accounts/queries";
import { useJob } from "./queries";

interface Proof {
  noun: "key" | "certificate";
  fetch: () => Promise<Schemas["JobOut"]>;
}

interface OfferProps extends Proof {
  owner: string;
  /** Such as " (1 of 2)". */
  round?: string;
  offered: { fingerprint: string; replaces: string | null };
  facts: [string, string][];
  confirm: UseMutationResult<unknown, Error, void>;
  /** How to verify it. */
  children: ReactNode;
}

/** Asks an admin to trust what a server offers as proof of who it is. */
export function TrustOffer({ noun, fetch, owner, round = "", offered, facts, confirm, children }: OfferProps) {
  const admin = useIsAdmin();
  const [verified, setVerified] = useState(false);
  const { fingerprint, replaces } = offered;
  const again = useJob(fetch);
  return (
    <Callout
      tone={replaces ? "error" : "info"}
      title={replaces ? `The ${noun} of ${owner} has changed` : `Confirm the ${noun} of ${owner}${round}`}
    >
      <Text>
        {replaces
          ? `Either it was installed anew, or another machine answers in its place. Nothing logs in until an admin trusts the new ${noun}.`
          : "No credentials are sent until you confirm that this is the right machine."}
      </Text>
      <Facts
        items={[
          [
            "Pinned",
            replaces && (
              <Text span ff="monospace">
                {replaces}
              </Text>
            ),
          ],
          [
            "Offered",
            <Text span ff="monospace" fw={600}>
              {fingerprint}
            </Text>,
          ],
          ...facts,
        ]}
      />
      {children}
      {admin && replaces && (
        <Checkbox
          label={`I know why the ${noun} changed, and the new one matches`}
          checked={verified}
          onChange={(event) => setVerified(event.target.checked)}
        />
      )}
      <ErrorCallout error={confirm.error ?? again.error} />
      {again.failure && !again.failure.code.startsWith("host_key") && (
        <FailureCallout title={`The ${noun} could not be fetched`} failure={again.failure} />
      )}
      {admin && (
        <Group>
          <Button
            color={replaces ? "red.9" : undefined}
            disabled={Boolean(replaces) && !verified}
            loading={confirm.isPending}
            onClick={() => confirm.mutate()}
          >
            {replaces ? `Trust the new ${noun}` : `It matches: trust this ${noun}`}
          </Button>
          <Button variant="default" loading={again.busy} onClick={() => again.start()}>
            Fetch again
          </Button>
        </Group>
      )}
    </Callout>
  );
}

/** Fetches a key or a certificate as soon as it is shown. */
export function TrustFetch({ noun, fetch, site, pinned }: Proof & { site: string; pinned?: string }) {
  const { start, busy, error, failure, result } = useJob(fetch);
  const started = useRef(false);
  useEffect(() => {
    if (!started.current) start();
    started.current = true;
  }, [start]);
  if (pinned && result?.fingerprint === pinned) {
    return (
      <Callout tone="warning">
        At the last check it offered another {noun}. It now offers the pinned one. Check it again.
      </Callout>
    );
  }
  if (!error && (busy || !failure)) {
    return (
      <Callout tone="info">
        <Status look="busy">Fetching its {noun}</Status>
        <Text c="dimmed">A worker of the site “{site}” does this. If it takes long, check that one is running.</Text>
      </Callout>
    );
  }
  return (
    <>
      <ErrorCallout error={error} />
      {failure && <FailureCallout title={`The ${noun} could not be fetched`} failure={failure} />}
      <Button w="fit-content" onClick={() => start()}>
        Try again
      </Button>
    </>
  );
}
