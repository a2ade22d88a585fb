import { Group } from "@mantine/core";
import { api, unwrap } from "@/api/client";
import { useAction } from "@/api/query-client";
import { Callout } from "@/components/ui/callout";
import { ConfirmButton } from "@/components/ui/confirm-button";
import { useIsAdmin, useIsMember, useUser } from "@/features/accounts/queries";
import { useNow } from "@/lib/use-now";
import { type Reservation, STALE } from "./queries";
import { When } from "./when";

export function ReservationWords({ of }: { of: Reservation }) {
  const later = Date.parse(of.starts_at) > useNow(5000) + 10_000;
  return (
    <span>
      {of.kind === "maintenance" ? "In maintenance" : `Reserved for ${of.person}`}
      {later && (
        <>
          {" from "}
          <When at={of.starts_at} />
        </>
      )}
      {" until "}
      {of.ends_at ? <When at={of.ends_at} /> : "further notice"}
    </span>
  );
}

export function ReservationCallout({ of, host }: { of: Reservation; host: string }) {
  const [user, admin, member] = [useUser(), useIsAdmin(), useIsMember()];
  const maintenance = of.kind === "maintenance";
  const end = useAction(
    () =>
      unwrap(
        maintenance
          ? api.DELETE("/api/v1/hosts/{host}/maintenance", { params: { path: { host } } })
          : api.DELETE("/api/v1/reservations/{reservation_id}", { params: { path: { reservation_id: of.id } } }),
      ),
    STALE,
  );
  return (
    <Callout tone={maintenance ? "warning" : "info"}>
      <Group justify="space-between" gap="xs">
        <div style={{ minWidth: 0, overflowWrap: "anywhere" }}>
          <b>
            <ReservationWords of={of} />
          </b>
          {of.note && `: ${of.note}`}
          {maintenance && ` (${of.person})`}
        </div>
        {(admin || (member && !maintenance && user?.username === of.person)) && (
          <ConfirmButton
            small
            label={`End ${of.kind}`}
            question={`End this ${of.kind}?`}
            consequence="Runs that wait for it may start at once."
            action={end}
          />
        )}
      </Group>
    </Callout>
  );
}
