import { Button, Checkbox, Fieldset, Group, PasswordInput, TextInput } from "@mantine/core";
import { useState } from "react";
import { api, fieldErrors, unwrap } from "@/api/client";
import { useAction } from "@/api/query-client";
import type { Schemas } from "@/api/types";
import { ErrorCallout } from "@/components/ui/callout";
import { Form, useFields } from "@/components/ui/form";
import { Folded } from "@/components/ui/page";
import { LoginFields, loginRequest, loginValues } from "./login-fields";
import type { Host } from "./queries";

/** Registers a host, or edits the one that is given. */
export function HostForm({ host, onDone }: { host?: Host; onDone: (host: Host) => void }) {
  const save = useAction(
    ({ name, ...body }: Schemas["HostIn"]) =>
      host
        ? unwrap(api.PATCH("/api/v1/hosts/{host}", { params: { path: { host: host.id } }, body }))
        : unwrap(api.POST("/api/v1/hosts", { body: { name, ...body } })),
    ["hosts"],
  );
  const [sudo, setSudo] = useState(host?.ssh?.sudo ?? false);
  const [jump, setJump] = useState(Boolean(host?.ssh?.jump));
  const fields = useFields(
    {
      name: host?.name ?? "",
      machine: host?.machine ?? "",
      site: host?.site ?? "",
      work_dir: host?.targets[0]?.work_dir ?? "",
      "ssh.sudo_password": "",
      ...loginValues("ssh", host?.ssh),
      ...loginValues("ssh.jump", host?.ssh?.jump),
    },
    save.error,
  );
  const { values, bind } = fields;
  function submit() {
    const ssh = {
      ...loginRequest("ssh", values),
      sudo,
      sudo_password: (sudo && values["ssh.sudo_password"]) || undefined,
      jump: jump ? loginRequest("ssh.jump", values) : null,
    };
    const { name, machine, site, work_dir } = values;
    save.mutate(
      { name, ssh, machine: machine || host?.name, site: site || undefined, work_dir: work_dir || null },
      { onSuccess: onDone },
    );
  }
  return (
    <Form onSubmit={submit}>
      {!host && (
        <TextInput
          label="Name"
          required
          data-autofocus
          placeholder="db-03"
          description="Letters, digits and . _ -"
          {...bind("name")}
        />
      )}
      <LoginFields hop="ssh" stored={host?.ssh} values={values} bind={bind} />
      <Checkbox
        label="Run commands as root, through sudo"
        checked={sudo}
        onChange={(event) => setSudo(event.target.checked)}
      />
      {sudo && (
        <PasswordInput
          label="Password for sudo"
          autoComplete="new-password"
          description="Only if sudo asks for one, and it is not the login's."
          {...bind("ssh.sudo_password")}
        />
      )}
      <Checkbox
        label="Reach it through a jump host"
        checked={jump}
        onChange={(event) => setJump(event.target.checked)}
      />
      {jump && (
        <Fieldset legend="Jump host">
          <LoginFields hop="ssh.jump" stored={host?.ssh?.jump} values={values} bind={bind} />
        </Fieldset>
      )}
      <Folded title="Advanced" open={["machine", "site", "work_dir"].some((name) => name in fieldErrors(save.error))}>
        <TextInput
          label="Machine"
          placeholder={values.name}
          description="Hosts of one physical machine never run at the same time."
          {...bind("machine")}
        />
        <TextInput label="Site" placeholder="default" description="Which workers can reach it." {...bind("site")} />
        <TextInput
          label="Work directory"
          placeholder="In /var/tmp"
          description="For job files and output."
          {...bind("work_dir")}
        />
      </Folded>
      <ErrorCallout error={fields.otherError} />
      <Group justify="flex-end">
        <Button type="submit" loading={save.isPending}>
          {host ? "Save" : "Register and fetch its key"}
        </Button>
      </Group>
    </Form>
  );
}
