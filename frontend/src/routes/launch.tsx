import { useQuery } from "@tanstack/react-query";
import { useNavigate, useSearch } from "@tanstack/react-router";
import type { Schemas } from "@/api/types";
import { ButtonLink } from "@/components/ui/links";
import { Loaded } from "@/components/ui/loaded";
import { Card, Empty, Page } from "@/components/ui/page";
import { ForMembers, NotForYou } from "@/features/accounts/only";
import { targetsQuery } from "@/features/hosts/queries";
import { againQuery, formOf } from "@/features/launch/again";
import { AgainNotes } from "@/features/launch/again-notes";
import { LaunchForm } from "@/features/launch/launch-form";
import { workloadsQuery } from "@/features/launch/queries";

export default function LaunchPage() {
  const search = useSearch({ from: "/app/launch" });
  const again = useQuery({ ...againQuery(search.again ?? ""), enabled: Boolean(search.again) });
  const initial = again.data ? formOf(again.data.launch) : search;
  const navigate = useNavigate();
  const workloads = useQuery(workloadsQuery);
  const targets = useQuery(targetsQuery);
  const watch = ({ batch, runs: [first, second] }: Schemas["BatchOut"]) =>
    first && !second
      ? navigate({ to: "/runs/$run", params: { run: String(first.number) } })
      : navigate({ to: "/batches/$batch", params: { batch } });
  return (
    <ForMembers otherwise={<NotForYou needs="member" />}>
      <Page title="Launch a benchmark">
        {search.again && (
          <Loaded query={again}>{({ notes }) => <AgainNotes run={search.again} notes={notes} />}</Loaded>
        )}
        <Loaded query={targets}>
          {(found) =>
            found.length ? (
              <Loaded query={workloads}>
                {(known) =>
                  (!search.again || again.data) && (
                    <LaunchForm
                      key={JSON.stringify(initial)}
                      workloads={known}
                      targets={found}
                      initial={initial}
                      onLaunched={watch}
                    />
                  )
                }
              </Loaded>
            ) : (
              <Card>
                <Empty
                  title="There is nowhere to run yet"
                  about="Register a host and allow a volume on it."
                  actions={<ButtonLink to="/hosts">Go to Hosts</ButtonLink>}
                />
              </Card>
            )
          }
        </Loaded>
      </Page>
    </ForMembers>
  );
}
