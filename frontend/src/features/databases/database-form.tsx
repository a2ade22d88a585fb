import { NativeSelect, PasswordInput, SimpleGrid, Text, TextInput } from "@mantine/core";
import { api, unwrap } from "@/api/client";
import { useAction } from "@/api/query-client";
import type { Schemas } from "@/api/types";
import { ErrorCallout } from "@/components/ui/callout";
import { Form, Submit, useFields } from "@/components/ui/form";
import { volumeChoices } from "@/features/hosts/choices";
import type { Target } from "@/features/hosts/queries";
import { type Database, DBMS } from "./queries";

const ROLES = ["data", "log", "log-buffer"] as const;

export function DatabaseForm({ target, of, onDone }: { target: Target; of?: Database; onDone: () => void }) {
  const save = useAction(
    ({ name, dbms, ...body }: Schemas["DatabaseIn"]) =>
      unwrap(
        of
          ? api.PATCH("/api/v1/targets/{target}/databases/{database}", {
              params: { path: { target: target.id, database: of.name } },
              body,
            })
          : api.POST("/api/v1/targets/{target}/databases", {
              params: { path: { target: target.id } },
              body: { name, dbms, ...body },
            }),
      ),
    ["databases"],
  );
  const { values, bind, otherError } = useFields(
    {
      name: of?.name ?? "",
      dbms: of?.dbms ?? "postgresql",
      address: of?.address ?? "",
      port: String(of?.port ?? ""),
      database: of?.database ?? "",
      config: of?.config ?? "",
      username: of?.username ?? "",
      password: "",
      admin_username: of?.admin_username ?? "",
      admin_password: "",
      "volumes.data": of?.volumes.data ?? "",
      "volumes.log": of?.volumes.log ?? "",
      "volumes.log-buffer": of?.volumes["log-buffer"] ?? "",
    },
    save.error,
  );
  function submit() {
    const volumes = { ...of?.volumes, ...Object.fromEntries(ROLES.map((role) => [role, values[`volumes.${role}`]])) };
    const body = {
      name: values.name.trim(),
      dbms: values.dbms as Database["dbms"],
      address: values.address.trim() || null,
      port: values.port ? Number(values.port) : null,
      database: values.database.trim() || null,
      config: values.config.trim() || null,
      username: values.username.trim(),
      password: values.password || undefined,
      admin_username: values.admin_username.trim() || null,
      admin_password: values.admin_password || undefined,
      volumes: Object.fromEntries(Object.entries(volumes).filter(([, volume]) => volume)),
    };
    save.mutate(body, { onSuccess: onDone });
  }
  const secret = { autoComplete: "new-password", placeholder: of && "Unchanged" };
  return (
    <Form onSubmit={submit}>
      <SimpleGrid cols={{ base: 1, xs: 2 }}>
        <TextInput label="Name" required disabled={Boolean(of)} data-autofocus placeholder="orders" {...bind("name")} />
        <NativeSelect
          label="Kind"
          disabled={Boolean(of)}
          data={Object.entries(DBMS).map(([value, label]) => ({ value, label }))}
          {...bind("dbms")}
        />
        <TextInput
          label="Address"
          description="As the load client reaches it."
          placeholder="The target's own"
          {...bind("address")}
        />
        <TextInput label="Port" type="number" placeholder="The usual one" {...bind("port")} />
        <TextInput label={values.dbms === "oracle" ? "Service name" : "Database to connect to"} {...bind("database")} />
        <TextInput label="Configuration" description="The config label of its runs." {...bind("config")} />
        <TextInput label="User" required autoComplete="off" {...bind("username")} />
        <PasswordInput label="Password" {...secret} {...bind("password")} />
        <TextInput
          label="Administrator"
          description="For building HammerDB's schema."
          autoComplete="off"
          {...bind("admin_username")}
        />
        <PasswordInput label="Administrator's password" {...secret} {...bind("admin_password")} />
      </SimpleGrid>
      <Text c="dimmed">Say where its files are, and its runs get their storage label and their IOPS by role.</Text>
      <SimpleGrid cols={{ base: 1, xs: 3 }}>
        {ROLES.map((role) => (
          <NativeSelect
            key={role}
            label={`Volume for ${role}`}
            data={volumeChoices(target, values[`volumes.${role}`], "Not given")}
            {...bind(`volumes.${role}`)}
          />
        ))}
      </SimpleGrid>
      <ErrorCallout error={otherError} />
      <Submit loading={save.isPending}>{of ? "Save" : "Allow benchmarks to use it"}</Submit>
    </Form>
  );
}
