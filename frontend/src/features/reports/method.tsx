import { Text } from "@mantine/core";
import { Message } from "@/components/ui/callout";
import { DataTable } from "@/components/ui/data-table";
import { Section } from "@/components/ui/page";
import { Facts } from "@/components/ui/values";
import { sortedLabels, valueName } from "@/lib/labels";
import { count, formatQuantity } from "@/lib/numbers";
import { fromTo, numbered } from "@/lib/ranges";
import { formatDuration } from "@/lib/time";
import type { ReportData, WorkloadUse } from "./types";

const length = (seconds: number) => (seconds < 10 ? formatQuantity(seconds, "s") : formatDuration(seconds));

function Workload({ name, run_count, trial_count, trials_per_case, window_s, parameters }: WorkloadUse) {
  const named = Object.entries(parameters).map(([key, values]) => [
    key,
    values.map((value) => valueName(key, value)).join(", "),
  ]);
  return (
    <div className="whole">
      <Section title={name ? `Workload: ${name}` : "Results that name no workload"}>
        <Text>
          {count(trial_count, "trial")} in {count(run_count, "run")}, {fromTo(trials_per_case)} for each case.{" "}
          {window_s
            ? `A trial measured for ${fromTo(window_s.map(length))}, not counting any warm-up.`
            : "Not every trial has its length on record."}
        </Text>
        {named.length > 0 && <Facts abreast items={sortedLabels(Object.fromEntries(named))} />}
      </Section>
    </div>
  );
}

export function Method({ method: { workloads, left_out } }: Pick<ReportData, "method">) {
  return (
    <>
      {workloads.map((use) => (
        <Workload key={use.name} {...use} />
      ))}
      <Section title="Statistics">
        <Text>
          A trial is one execution of one case, and counts as one observation, however many samples it took. A value is
          the mean of its trials. A ratio is a side’s mean over the baseline’s, for cases that are alike in all but what
          is compared and what follows from it. Its 95% interval is Fieller’s, and needs two trials a side. Where an
          interval includes 1, the difference is inside the noise. A value below a tool’s resolution is given as a
          bound, and so is a ratio made from it. A trial far from its fellows is marked, and counts unless someone
          excluded it.
        </Text>
      </Section>
      {workloads.some(({ parameters }) => "migration" in parameters) && (
        <Section title="Migrations">
          <Text>
            Duration and downtime are the hypervisor’s. The rest compares the application’s throughput with its mean
            before the migration. A stall is a run of samples under 2% of that. The dip is the lowest mean of five
            samples, and recovery begins with the first five after the migration whose mean reaches 95%. Work lost is
            the shortfall from the start until then, in seconds at the rate before. The load goes on past its runtime
            for as long as this takes.
          </Text>
        </Section>
      )}
      <Section title="What was left out">
        {left_out.length === 0 ? (
          <Text>No run failed, and no trial was excluded. Each figure lists any that it could not use.</Text>
        ) : (
          <DataTable
            name="runs and trials that were left out"
            rows={left_out}
            columns={[
              { title: "Where", width: "25%", cell: (one) => numbered("Run", one.run_numbers) },
              {
                title: "What",
                width: "15%",
                cell: (one) => (one.trial_count ? count(one.trial_count, "trial") : "All"),
              },
              { title: "Why", cell: (one) => <Message>{one.reason}</Message> },
            ]}
          />
        )}
      </Section>
    </>
  );
}
