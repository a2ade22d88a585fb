import { Button, Grid, NativeSelect, SimpleGrid, Stack, TextInput } from "@mantine/core";
import { useMutation } from "@tanstack/react-query";
import { useState } from "react";
import { api, fieldErrors, unwrap } from "@/api/client";
import type { Schemas } from "@/api/types";
import { ErrorCallout, Findings } from "@/components/ui/callout";
import { Form } from "@/components/ui/form";
import { IconPlayerPlay } from "@/components/ui/icons";
import { Folded, Section } from "@/components/ui/page";
import { PairsInput } from "@/components/ui/pairs-input";
import { LABELS } from "@/features/runs/pair-kinds";
import { StudyInput } from "@/features/studies/study-inputs";
import { filledPairs, repeatedKey, splitPair, valueName } from "@/lib/labels";
import { count } from "@/lib/numbers";
import type { Search } from "@/lib/search";
import { formatDuration } from "@/lib/time";
import { LaunchPreview } from "./launch-preview";
import { migrationFrom, migrationRequest } from "./migration";
import { MigrationFields } from "./migration-fields";
import { ParamInput } from "./param-input";
import { missingChoices, type Param, paramsOf } from "./params";
import { usePreview } from "./queries";

interface Props {
  workloads: Schemas["WorkloadOut"][];
  targets: Schemas["TargetOut"][];
  initial: Search<"workload" | "target" | "study", "volume" | "param" | "label" | "migration">;
  onLaunched: (batch: Schemas["BatchOut"]) => unknown;
}

const asRecord = (pairs: string[] = []) => Object.fromEntries(pairs.map(splitPair));

export function LaunchForm({ workloads, targets, initial, onLaunched }: Props) {
  const [workloadName, setWorkload] = useState(initial.workload ?? workloads[0]?.name ?? "");
  const [targetName, setTarget] = useState(
    initial.target ?? (targets.find((one) => one.volumes.length) ?? targets[0])?.name ?? "",
  );
  const [volumes, setVolumes] = useState(asRecord(initial.volume));
  const [values, setValues] = useState(asRecord(initial.param));
  const [labels, setLabels] = useState(initial.label?.map(splitPair) ?? []);
  const [study, setStudy] = useState(initial.study ?? "");
  const [repeat, setRepeat] = useState("3");

  const workload = workloads.find((one) => one.name === workloadName);
  const target = targets.find((one) => one.name === targetName);
  const [migration, setMigration] = useState(
    initial.migration ? migrationFrom(asRecord(initial.migration), target?.host) : null,
  );
  const params = workload ? paramsOf(workload) : [];
  const roles = workload?.volume_roles ?? [];
  const volumeFor = (role: string) => volumes[role] ?? target?.volumes.find((volume) => volume.is_default)?.name ?? "";
  // A file's text is sent as it is, so that a refusal counts its lines rightly.
  const isText = (name: string) => params.some((param) => param.name === name && param.multiline);
  const guest = target?.platform === "native" ? undefined : target;
  const order = {
    workload: workloadName,
    target: targetName,
    volumes: Object.fromEntries(roles.filter(volumeFor).map((role) => [role, volumeFor(role)])),
    params: Object.fromEntries(
      Object.entries(values)
        .filter(([, value]) => value.trim())
        .map(([name, value]) => [name, isText(name) ? value : value.trim()]),
    ),
    labels: Object.fromEntries(filledPairs(labels)),
    repeat: Number(repeat),
    migration: guest && migration ? migrationRequest(migration) : undefined,
  };
  const request = { ...order, study };
  const preview = usePreview({
    ...order,
    labels: Object.fromEntries(filledPairs(labels).filter((pair) => pair.every(Boolean))),
  });
  const launch = useMutation({
    mutationFn: (body: Schemas["LaunchIn"]) => unwrap(api.POST("/api/v1/runs", { body })),
    onSuccess: onLaunched,
  });
  const error = (JSON.stringify(launch.variables) === JSON.stringify(request) && launch.error) || preview.error;
  const errors = fieldErrors(error);

  const inputs = (shown: Param[]) => (
    <SimpleGrid cols={{ base: 1, xs: 2 }}>
      {shown.map((param) => (
        <ParamInput
          key={param.name}
          param={param}
          value={values[param.name] ?? ""}
          resolved={preview.data?.params[param.name]}
          missing={missingChoices(workloadName, param, target?.facts ?? null)}
          error={errors[`params.${param.name}`]}
          onChange={(value) => setValues({ ...values, [param.name]: value })}
        />
      ))}
    </SimpleGrid>
  );
  const advanced = params.filter((param) => param.advanced);

  return (
    <Form onSubmit={() => repeatedKey(labels) || launch.mutate(request)}>
      <Grid gutter="md">
        <Grid.Col span={{ base: 12, md: 7 }}>
          <Stack>
            <Section title="Where">
              <SimpleGrid cols={{ base: 1, xs: 2 }}>
                <NativeSelect
                  label="Target"
                  data={targetChoices(targets, targetName)}
                  value={targetName}
                  onChange={(event) => {
                    setTarget(event.target.value);
                    setVolumes({});
                    setMigration(null);
                  }}
                />
                {roles.map((role) => (
                  <NativeSelect
                    key={role}
                    label={roles.length > 1 ? `Volume for ${role}` : "Volume"}
                    data={volumeChoices(target, volumeFor(role))}
                    description={target?.volumes.find((volume) => volume.name === volumeFor(role))?.path}
                    value={volumeFor(role)}
                    onChange={(event) => setVolumes({ ...volumes, [role]: event.target.value })}
                  />
                ))}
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
              </SimpleGrid>
              <PairsInput
                {...LABELS}
                value={labels}
                onChange={setLabels}
                error={repeatedKey(labels) ?? errors.labels}
              />
            </Section>
            <Section
              title={workload?.title ?? workloadName}
              about={workload && `${workload.description} An empty field takes the default that suits the volume.`}
              actions={
                workloads.length > 1 && (
                  <NativeSelect
                    aria-label="Workload"
                    data={workloads.map((one) => ({ value: one.name, label: one.title }))}
                    value={workloadName}
                    onChange={(event) => {
                      setWorkload(event.target.value);
                      setValues({});
                    }}
                  />
                )
              }
            >
              {inputs(params.filter((param) => !param.advanced))}
              {advanced.length > 0 && (
                <Folded
                  title="Advanced"
                  open={advanced.some(({ name }) => values[name] !== undefined || `params.${name}` in errors)}
                >
                  {inputs(advanced)}
                </Folded>
              )}
            </Section>
            {guest && <MigrationFields target={guest} values={migration} errors={errors} onChange={setMigration} />}
          </Stack>
        </Grid.Col>
        <Grid.Col span={{ base: 12, md: 5 }}>
          <Stack pos="sticky" top={16}>
            <Section
              title="What will run"
              about={
                preview.data && `About ${formatDuration(preview.data.expected_s)}, plus the time to prepare files.`
              }
            >
              <ErrorCallout error={error} />
              <Findings findings={preview.data?.findings ?? []} />
              <Button type="submit" size="md" leftSection={<IconPlayerPlay size={17} />} loading={launch.isPending}>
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

function targetChoices(targets: Schemas["TargetOut"][], chosen: string) {
  const known = targets.map(({ name, platform, host }) => ({
    value: name,
    label: platform === "native" ? name : `${name} · ${valueName("platform", platform)} guest on ${host}`,
  }));
  return known.some((one) => one.value === chosen) ? known : [...known, chosen];
}

/** A volume that a link names and the target lacks is shown as asked, never swapped for another. */
function volumeChoices(target: Schemas["TargetOut"] | undefined, chosen: string) {
  const storageName = (storage: string) => valueName("storage", storage, { platform: target?.platform ?? "native" });
  const known = (target?.volumes ?? []).map(({ name, storage, kind }) => ({
    value: name,
    label: [
      name,
      (storage !== name || storageName(storage).startsWith("vPMEM")) && storageName(storage),
      kind === "device" && "overwrites the device",
    ]
      .filter(Boolean)
      .join(" · "),
  }));
  return known.some((one) => one.value === chosen) ? known : [{ value: chosen, label: chosen || "None" }, ...known];
}
