import { Button, Checkbox, Group, Text } from "@mantine/core";
import { useEffect, useRef, useState } from "react";
import { api, unwrap } from "@/api/client";
import { useAction } from "@/api/query-client";
import type { Schemas } from "@/api/types";
import { Callout, ErrorCallout, FailureCallout } from "@/components/ui/callout";
import { CodeBlock } from "@/components/ui/code-block";
import { Facts, Status } from "@/components/ui/values";
import { useIsAdmin } from "@/features/accounts/queries";
import { keyHasChanged } from "./host-status";
import { type Host, useJob } from "./queries";

const VERIFY = 'for key in /etc/ssh/ssh_host_*_key.pub; do ssh-keygen -lf "$key"; done';

const fetchKey = (host: Host) =>
  unwrap(api.POST("/api/v1/hosts/{host}/host-key/fetch", { params: { path: { host: host.id } } }));

function Offer({ host, offered }: { host: Host; offered: Schemas["OfferedKey"] }) {
  const admin = useIsAdmin();
  const [verified, setVerified] = useState(false);
  const { fingerprint, replaces, hop } = offered;
  const confirm = useAction(
    () =>
      unwrap(
        api.POST("/api/v1/hosts/{host}/host-key/confirm", {
          params: { path: { host: host.id } },
          body: { fingerprint },
        }),
      ),
    ["hosts"],
  );
  const again = useJob(() => fetchKey(host));
  const address = (hop === "jump" ? host.ssh?.jump : host.ssh)?.address;
  const owner = hop === "jump" ? `the jump host ${address}` : host.name;
  const round = host.ssh?.jump ? ` (${hop === "jump" ? 1 : 2} of 2)` : "";
  return (
    <Callout
      tone={replaces ? "error" : "info"}
      title={replaces ? `The key of ${owner} has changed` : `Confirm the key of ${owner}${round}`}
    >
      <Text>
        {replaces
          ? "Either it was installed anew, or another machine answers in its place. Nothing logs in until an admin trusts the new key."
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
          ["Type", offered.type],
        ]}
      />
      <Text>Run this on the console of {address}. One of its lines must show the offered fingerprint.</Text>
      <CodeBlock name="the command">{VERIFY}</CodeBlock>
      {admin && replaces && (
        <Checkbox
          label="I know why the key changed, and the new one matches"
          checked={verified}
          onChange={(event) => setVerified(event.target.checked)}
        />
      )}
      <ErrorCallout error={confirm.error ?? again.error} />
      {again.failure && <FailureCallout title="The host key could not be fetched" failure={again.failure} />}
      {admin && (
        <Group>
          <Button
            color={replaces ? "red.9" : undefined}
            disabled={Boolean(replaces) && !verified}
            loading={confirm.isPending}
            onClick={() => confirm.mutate()}
          >
            {replaces ? "Trust the new key" : "It matches: trust this key"}
          </Button>
          <Button variant="default" loading={again.busy} onClick={() => again.start()}>
            Fetch again
          </Button>
        </Group>
      )}
    </Callout>
  );
}

function Fetch({ host }: { host: Host }) {
  const { start, busy, error, failure, result } = useJob(() => fetchKey(host));
  const started = useRef(false);
  useEffect(() => {
    if (!started.current) start();
    started.current = true;
  }, [start]);
  if (result?.fingerprint && result.fingerprint === host.ssh?.host_key?.fingerprint) {
    return (
      <Callout tone="warning">
        At the last check this host offered another key. It now offers the pinned one. Check it again.
      </Callout>
    );
  }
  if (!error && (busy || !failure)) {
    return (
      <Callout tone="info">
        <Status look="busy">Fetching the host key</Status>
        <Text c="dimmed">
          A worker of the site “{host.site}” does this. If it takes long, check that one is running.
        </Text>
      </Callout>
    );
  }
  return (
    <>
      <ErrorCallout error={error} />
      {failure && <FailureCallout title="The host key could not be fetched" failure={failure} />}
      <Button w="fit-content" onClick={() => start()}>
        Try again
      </Button>
    </>
  );
}

/** Leads an admin through each key on the way to a host: the jump host's, then its own. */
export function HostKey({ host }: { host: Host }) {
  const admin = useIsAdmin();
  if (host.offered_key)
    return <Offer key={host.offered_key.fingerprint + host.offered_key.hop} host={host} offered={host.offered_key} />;
  if (host.state !== "needs_host_key" && !keyHasChanged(host)) return null;
  if (!admin) return <Callout tone="warning">An admin must confirm this host's key before it takes runs.</Callout>;
  return <Fetch key={JSON.stringify(host.ssh)} host={host} />;
}
