import { NativeSelect, TextInput } from "@mantine/core";
import { useQuery } from "@tanstack/react-query";
import type { Schemas } from "@/api/types";
import { databasesQuery, DBMS } from "@/features/databases/queries";
import { targetChoices, volumeChoices } from "@/features/hosts/choices";
import { databaseOf, named, type Place, volumesOf } from "./place";

interface Props {
  place: Place;
  workload?: Schemas["WorkloadOut"];
  targets: Schemas["TargetOut"][];
  /** A neighbour loads itself, and has no existing database. */
  alone?: boolean;
  errorAt: (field: string) => string | undefined;
  onChange: (place: Place) => void;
}

function DatabaseSelect({ place, workload, errorAt, onChange }: Props) {
  const known = useQuery(databasesQuery(place.target));
  const usable = (known.data ?? []).filter(({ dbms }) => workload?.databases?.includes(dbms));
  const chosen = place.database ?? "";
  return (
    <NativeSelect
      label="Database"
      description={known.data && !usable.length && "An admin adds existing ones on the target's page."}
      data={[
        { value: "", label: "A private one, started for the run" },
        ...usable.map(({ name, dbms }) => ({ value: name, label: `${name} · ${DBMS[dbms]}` })),
        ...(chosen && !named(usable, chosen) ? [chosen] : []),
      ]}
      value={chosen}
      error={errorAt("database") ?? known.error?.message}
      onChange={(event) => onChange({ ...place, database: event.target.value })}
    />
  );
}

/** A target with its volumes, its database and its load client, as far as the workload has them. */
export function PlaceFields(props: Props) {
  const { place, workload, targets, alone, errorAt, onChange } = props;
  const target = named(targets, place.target);
  const roles = databaseOf(place, workload) ? [] : (workload?.volume_roles ?? []);
  const volumes = volumesOf(place, workload, target);
  const others = targets.filter((one) => one !== target);
  return (
    <>
      <NativeSelect
        label="Target"
        data={targetChoices(targets, place.target)}
        value={place.target}
        error={errorAt("target")}
        onChange={({ target: { value } }) =>
          onChange({ target: value, volumes: {}, client: place.client === value ? "" : place.client })
        }
      />
      {!alone && Boolean(workload?.databases?.length) && <DatabaseSelect {...props} />}
      {roles.map((role, index) => (
        <NativeSelect
          key={role}
          label={roles.length > 1 ? `Volume for ${role}` : "Volume"}
          data={volumeChoices(target, volumes[role] ?? "", index ? `The same as ${roles[0]}` : undefined)}
          description={named(target?.volumes ?? [], volumes[role])?.path}
          value={volumes[role] ?? ""}
          error={errorAt(`volumes.${role}`)}
          onChange={(event) => onChange({ ...place, volumes: { ...place.volumes, [role]: event.target.value } })}
        />
      ))}
      {!alone && workload?.takes_client && (others.length > 0 || place.client) && (
        <>
          <NativeSelect
            label="Load client"
            description="On another target, it takes no CPU from the server."
            data={targetChoices(others, place.client ?? "", "The target itself")}
            value={place.client ?? ""}
            error={errorAt("client")}
            onChange={(event) => onChange({ ...place, client: event.target.value })}
          />
          {place.client && (
            <TextInput
              label="Address"
              description={`At which ${place.client} reaches ${place.target}.`}
              placeholder={target?.ssh?.address}
              value={place.address ?? ""}
              error={errorAt("address")}
              onChange={(event) => onChange({ ...place, address: event.target.value })}
            />
          )}
        </>
      )}
    </>
  );
}
