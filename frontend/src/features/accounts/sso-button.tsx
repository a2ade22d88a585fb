import { Button, Divider, Stack } from "@mantine/core";
import { useQuery } from "@tanstack/react-query";
import { api, unwrap } from "@/api/client";
import { Callout } from "@/components/ui/callout";
import { stringifySearch } from "@/lib/search";

const REFUSALS = new Map(
  Object.entries({
    off: "Single sign-on is not set up here. Sign in with a password.",
    unreachable: "The sign-on provider did not answer. Try again shortly, or sign in with a password.",
    expired: "That sign-in took too long, or was started in another tab or browser. Try again.",
    denied: "The sign-on provider did not let you in, or you cancelled there.",
    bad_answer:
      "pmemdash could not accept the sign-on provider's answer. An admin will find the cause in the API's log.",
    no_group: "You are in none of the groups that may use pmemdash. Ask an admin to add you to one, then try again.",
    deactivated: "Your account here is deactivated. An admin can activate it again.",
    name_taken:
      "Another account here has your user name. If it is yours, sign in with its password. Else ask an admin.",
  }),
);

/** A link, since the content security policy lets no form lead to another site. */
export function SsoButton({ next, error }: { next?: string; error?: string }) {
  const offer = useQuery({ queryKey: ["sso"], queryFn: () => unwrap(api.GET("/api/v1/auth/sso")) }).data;
  const refusal = REFUSALS.get(error ?? "");
  if (!offer?.start_url && !refusal) return null;
  return (
    <Stack gap="md">
      {refusal && <Callout tone="error">{refusal}</Callout>}
      {offer?.start_url && (
        <>
          <Button component="a" variant="default" href={offer.start_url + stringifySearch({ next })}>
            Sign in with {offer.name}
          </Button>
          <Divider label="or" />
        </>
      )}
    </Stack>
  );
}
