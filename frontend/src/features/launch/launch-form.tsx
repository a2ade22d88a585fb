import { Button, Grid, NativeSelect, SimpleGrid, Stack, TextInput } from "@mantine/core";
import { useMutation } from "@tanstack/react-query";
import { useState } from "react";
import { api, fieldErrors, unwrap } from "@/api/client";
import { useIdempotencyKey } from "@/api/idempotency";
import type { Schemas } from "@/api/types";
import { ErrorCallout } from "@/components/ui/callout";
import { Form } from "@/components/ui/form";
import { IconPlayerPlay } from "@/components/ui/icons";
import { Section } from "@/components/ui/page";
import { PairsInput } from "@/components/ui/pairs-input";
import { Findings } from "@/features/findings/findings";
import { LABELS } from "@/features/runs/pair-kinds";
import { StudyInput } from "@/features/studies/study-inputs";
import { withChosen } from "@/lib/choices";
import { asRecord, filledPairs, repeatedKey, splitPair } from "@/lib/labels";
import { count } from "@/lib/numbers";
import { parseSeconds } from "@/lib/time";
import { type Company, CompanyFields, companyRequest } from "./company";
import { LaunchPreview, timeEstimate } from "./launch-preview";
import { type MigrationValues, migrationRequest } from "./migration";
import { MigrationFields } from "./migration-fields";
import { ParamFields } from "./param-fields";
import { paramsRequest } from "./params";
import { type LaunchSearch, loadFrom, named, nestedLoad, type Place, serverRequest } from "./place";
import { PlaceFields } from "./place-fields";
import { usePreview } from "./queries";

interface Props {
  workloads: Schemas["WorkloadOut"][];
  targets: Schemas["TargetOut"][];
  initial: LaunchSearch;
  onLaunched: (batch: Schemas["BatchOut"]) => unknown;
}

export function LaunchForm({ workloads, targets, initial, onLaunched }: Props) {
  const [load, setLoad] = useState(() =>
    loadFrom({
      ...initial,
      workload: initial.workload ?? workloads[0]?.name,
      target: initial.target ?? (targets.find((one) => one.volumes.length) ?? targets[0])?.name,
    }),
  );
  const [company, setCompany] = useState<Company>({
    together: initial.together?.map(nestedLoad) ?? [],
    neighbours: initial.neighbour?.map(nestedLoad) ?? [],
    poweredOn: initial["powered-on"] ?? [],
  });
  const [labels, setLabels] = useState(initial.label?.map(splitPair) ?? []);
  const [study, setStudy] = useState(initial.study ?? "");
  const [repeat, setRepeat] = useState("3");
  const [queueLimit, setQueueLimit] = useState("");

  const workload = named(workloads, load.workload);
  const target = named(targets, load.target);
  const [migration, setMigration] = useState<MigrationValues | null>(
    initial.migration ? asRecord(initial.migration) : null,
  );
  const known = { workload, workloads, targets };
  const guest = target?.platform === "native" ? undefined : target;
  const order = {
    workload: load.workload,
    ...serverRequest(load, workload, targets),
    params: paramsRequest(load.params, workload),
    ...companyRequest(company, known),
    labels: Object.fromEntries(filledPairs(labels)),
    repeat: Number(repeat),
    migration: guest && migration ? migrationRequest(migration) : undefined,
  };
  const queueLimitS = queueLimit.trim() ? Math.ceil(parseSeconds(queueLimit)) : undefined;
  const queueFault = queueLimitS !== undefined && !(queueLimitS > 0) && "Give a time such as 90s, 30m or 2h.";
  const request = { ...order, study, queue_timeout_s: queueLimitS || undefined };
  const wholeLabels = Object.fromEntries(filledPairs(labels).filter((pair) => pair.every(Boolean)));
  const preview = usePreview(load.target && load.workload ? { ...order, labels: wholeLabels } : null);
  const keyed = useIdempotencyKey();
  const launch = useMutation({
    mutationFn: (body: Schemas["LaunchIn"]) => unwrap(api.POST("/api/v1/runs", { body, params: keyed(body) })),
    onSuccess: onLaunched,
  });
  const error = (JSON.stringify(launch.variables) === JSON.stringify(request) && launch.error) || preview.error;
  const errors = fieldErrors(error);

  function move(place: Place) {
    if (place.target !== load.target) setMigration(null);
    setLoad({ ...place, workload: load.workload, params: load.params });
  }

  return (
    <Form onSubmit={() => repeatedKey(labels) || queueFault || launch.mutate(request)}>
      <Grid gutter="md">
        <Grid.Col span={{ base: 12, md: 7 }}>
          <Stack>
            <Section title="What and where">
              <NativeSelect
                label="Workload"
                data={withChosen(
                  workloads.map((one) => ({ value: one.name, label: one.title })),
                  load.workload,
                )}
                value={load.workload}
                error={errors.workload}
                onChange={(event) => setLoad({ ...load, workload: event.target.value, params: {}, database: "" })}
              />
              <SimpleGrid cols={{ base: 1, xs: 2 }}>
                <PlaceFields
                  place={load}
                  workload={workload}
                  targets={targets}
                  errorAt={(field) => errors[field]}
                  onChange={move}
                />
                <StudyInput value={study} onChange={setStudy} error={errors.study} />
                <TextInput
                  label="Repeats"
                  description="An interval needs at least two."
                  type="number"
                  min={1}
                  max={100}
                  required
                  value={repeat}
                  error={errors.repeat}
                  onChange={(event) => setRepeat(event.target.value)}
                />
                <TextInput
                  label="Longest wait in the queue"
                  description="A run that has not started by then fails."
                  placeholder="No limit, or such as 30m"
                  value={queueLimit}
                  error={queueFault || errors.queue_timeout_s}
                  onChange={(event) => setQueueLimit(event.target.value)}
                />
              </SimpleGrid>
              <PairsInput
                {...LABELS}
                value={labels}
                onChange={setLabels}
                error={repeatedKey(labels) ?? errors.labels}
              />
            </Section>
            {workload && (
              <Section title={workload.title} about={`${workload.description} An empty field takes its default.`}>
                <ParamFields
                  workload={workload}
                  target={target}
                  values={load.params}
                  resolved={preview.data?.params}
                  errorAt={(field) => errors[field]}
                  onChange={(params) => setLoad({ ...load, params })}
                />
              </Section>
            )}
            {targets.length > 1 && (
              <CompanyFields {...known} first={load} value={company} errors={errors} onChange={setCompany} />
            )}
            {guest && <MigrationFields target={guest} values={migration} errors={errors} onChange={setMigration} />}
          </Stack>
        </Grid.Col>
        <Grid.Col span={{ base: 12, md: 5 }}>
          <Stack pos="sticky" top={16}>
            <Section title="What will run" about={preview.data && timeEstimate(preview.data, order.repeat)}>
              <ErrorCallout error={error} />
              <Findings findings={preview.data?.findings ?? []} />
              <Button
                type="submit"
                disabled={!load.target || !load.workload}
                size="md"
                leftSection={<IconPlayerPlay size={17} />}
                loading={launch.isPending}
              >
                Launch {count(order.repeat, "run")}
              </Button>
              <div aria-busy={preview.outdated}>
                <LaunchPreview preview={preview.data} request={request} />
              </div>
            </Section>
          </Stack>
        </Grid.Col>
      </Grid>
    </Form>
  );
}
