import { Text } from "@mantine/core";
import { api, unwrap } from "@/api/client";
import { useAction } from "@/api/query-client";
import type { Schemas } from "@/api/types";
import { Callout } from "@/components/ui/callout";
import { CodeBlock } from "@/components/ui/code-block";
import { useIsAdmin } from "@/features/accounts/queries";
import { keyHasChanged } from "./host-status";
import { type Host, isHost, startCheck, type Target } from "./queries";
import { TrustFetch, TrustOffer } from "./trust";

const VERIFY = {
  linux: 'for key in /etc/ssh/ssh_host_*_key.pub; do ssh-keygen -lf "$key"; done',
  esxi: 'for key in /etc/ssh/ssh_host_*_key.pub; do /usr/lib/vmware/openssh/bin/ssh-keygen -lf "$key"; done',
  windows: "Get-Item $env:ProgramData\\ssh\\ssh_host_*_key.pub | ForEach-Object { ssh-keygen -lf $_.FullName }",
};

/** A guest's key is fetched by its check. */
const fetchKey = (owner: Host | Target) =>
  isHost(owner)
    ? unwrap(api.POST("/api/v1/hosts/{host}/host-key/fetch", { params: { path: { host: owner.id } } }))
    : startCheck(owner);

async function confirmKey(owner: Host | Target, body: Schemas["ConfirmKeyIn"]) {
  await (isHost(owner)
    ? unwrap(api.POST("/api/v1/hosts/{host}/host-key/confirm", { params: { path: { host: owner.id } }, body }))
    : unwrap(api.POST("/api/v1/targets/{target}/host-key/confirm", { params: { path: { target: owner.id } }, body })));
}

function Offer({ owner, offered }: { owner: Host | Target; offered: Schemas["OfferedKey"] }) {
  const confirm = useAction(() => confirmKey(owner, { fingerprint: offered.fingerprint }), ["hosts"]);
  const ofJump = offered.hop === "jump";
  const address = (ofJump ? owner.ssh?.jump : owner.ssh)?.address;
  return (
    <TrustOffer
      noun="key"
      owner={ofJump ? `the jump host ${address}` : owner.name}
      round={owner.ssh?.jump ? ` (${ofJump ? 1 : 2} of 2)` : ""}
      offered={offered}
      facts={[["Type", offered.type]]}
      confirm={confirm}
      fetch={() => fetchKey(owner)}
    >
      <Text>Run this on the console of {address}. One of its lines must show the offered fingerprint.</Text>
      <CodeBlock name="the command">
        {VERIFY[ofJump ? "linux" : isHost(owner) && owner.kind === "esxi" ? "esxi" : (owner.system ?? "linux")]}
      </CodeBlock>
    </TrustOffer>
  );
}

/** Leads an admin through each key on the way to a host or a guest: the jump host's, then its own. */
export function HostKey({ owner }: { owner: Host | Target }) {
  const admin = useIsAdmin();
  const offered = owner.offered_key;
  if (offered) return <Offer key={offered.fingerprint + offered.hop} owner={owner} offered={offered} />;
  if (!isHost(owner) || (owner.state !== "needs_host_key" && !keyHasChanged(owner))) return null;
  if (!admin) return <Callout tone="warning">An admin must confirm this host's key before it takes runs.</Callout>;
  return (
    <TrustFetch
      key={JSON.stringify(owner.ssh)}
      noun="key"
      fetch={() => fetchKey(owner)}
      site={owner.site}
      pinned={owner.ssh?.host_key?.fingerprint}
    />
  );
}
