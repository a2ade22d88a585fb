import { Text } from "@mantine/core";
import { api, unwrap } from "@/api/client";
import { useAction } from "@/api/query-client";
import type { Schemas } from "@/api/types";
import { Callout } from "@/components/ui/callout";
import { useIsAdmin } from "@/features/accounts/queries";
import { TrustFetch, TrustOffer } from "@/features/hosts/trust";
import { formatDay } from "@/lib/time";
import { atServer, type Server } from "./queries";

const fetchCertificate = (server: Server) =>
  unwrap(api.POST("/api/v1/vsphere-servers/{server}/certificate/fetch", atServer(server.id)));

function Offer({ server, offered }: { server: Server; offered: Schemas["OfferedCertificate"] }) {
  const body = { fingerprint: offered.fingerprint };
  const confirm = useAction(
    () => unwrap(api.POST("/api/v1/vsphere-servers/{server}/certificate/confirm", { ...atServer(server.id), body })),
    ["hosts"],
  );
  return (
    <TrustOffer
      noun="certificate"
      owner={server.name}
      offered={offered}
      facts={[
        ["Issued to", offered.subject],
        ["Issued by", offered.issuer],
        ["Expires", formatDay(offered.expires_at)],
      ]}
      confirm={confirm}
      fetch={() => fetchCertificate(server)}
    >
      <Text>
        Compare it with the SHA-256 fingerprint that the server's own console, or its administrator, gives.
        {server.ca_certificate && " Trusting this certificate replaces the CA."}
      </Text>
    </TrustOffer>
  );
}

export function Certificate({ server }: { server: Server }) {
  const admin = useIsAdmin();
  const offered = server.offered_certificate;
  if (offered) return <Offer key={offered.fingerprint} server={server} offered={offered} />;
  if (server.state !== "needs_certificate") return null;
  if (!admin) return <Callout tone="warning">An admin must confirm this server's certificate.</Callout>;
  return (
    <TrustFetch
      key={`${server.address} ${server.port}`}
      noun="certificate"
      fetch={() => fetchCertificate(server)}
      site={server.site}
    />
  );
}
