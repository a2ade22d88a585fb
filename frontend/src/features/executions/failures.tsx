import { Button, Group } from "@mantine/core";
import { Fragment } from "react";
import { ErrorCallout, FailureCallout } from "@/components/ui/callout";
import { TextLink } from "@/components/ui/links";
import { Section } from "@/components/ui/page";
import { ForMembers } from "@/features/accounts/only";
import { count } from "@/lib/numbers";
import { listed } from "@/lib/words";
import { type Execution, useControl } from "./queries";

/** Each reason once, with the runs that it stopped. */
export function Failures({ execution: { id, failures, status } }: { execution: Execution }) {
  const retry = useControl(id, "retry");
  if (!failures.length) return null;
  const reasons = new Map(failures.map(({ failure }) => [failure.message, failure]));
  return (
    <Section
      title="Failures"
      actions={
        status !== "cancelling" && (
          <ForMembers>
            <Button variant="default" loading={retry.isPending} onClick={() => retry.mutate()}>
              Run the failed ones again
            </Button>
          </ForMembers>
        )
      }
    >
      <ErrorCallout error={retry.error} />
      {[...reasons].map(([message, failure]) => {
        const own = failures.filter((one) => one.failure.message === message);
        return (
          <Fragment key={message}>
            <FailureCallout title={`${count(own.length, "run")} failed`} failure={failure} />
            <Group gap="2px 16px" fz="xs">
              {own.map(({ run_number: run, experiment, name }, place) =>
                run ? (
                  <TextLink key={place} to="/runs/$run" params={{ run: String(run) }}>
                    #{run} {listed(experiment, name)}
                  </TextLink>
                ) : (
                  <span key={place}>{listed(experiment, name)} (not started)</span>
                ),
              )}
            </Group>
          </Fragment>
        );
      })}
    </Section>
  );
}
