import { useQuery } from "@tanstack/react-query";
import { useNavigate, useSearch } from "@tanstack/react-router";
import type { Schemas } from "@/api/types";
import { ButtonLink } from "@/components/ui/links";
import { Loaded } from "@/components/ui/loaded";
import { Card, Empty, Page } from "@/components/ui/page";
import { targetsQuery } from "@/features/hosts/queries";
import { LaunchForm } from "@/features/launch/launch-form";
import { workloadsQuery } from "@/features/launch/queries";

export default function LaunchPage() {
  const initial = useSearch({ from: "/app/launch" });
  const navigate = useNavigate();
  const workloads = useQuery(workloadsQuery);
  const targets = useQuery(targetsQuery);
  const watch = ({ batch, runs: [first, second] }: Schemas["BatchOut"]) =>
    first && !second
      ? navigate({ to: "/runs/$run", params: { run: String(first.number) } })
      : navigate({ to: "/batches/$batch", params: { batch } });
  return (
    <Page title="Launch a benchmark">
      <Loaded query={targets}>
        {(found) =>
          found.length ? (
            <Loaded query={workloads}>
              {(known) => (
                <LaunchForm
                  key={JSON.stringify(initial)}
                  workloads={known}
                  targets={found}
                  initial={initial}
                  onLaunched={watch}
                />
              )}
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
  );
}
