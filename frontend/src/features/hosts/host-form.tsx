import { Checkbox, Fieldset, SimpleGrid, TextInput } from "@mantine/core";
import { type ReactNode, useState } from "react";
import { api, fieldErrors, unwrap } from "@/api/client";
import { useAction } from "@/api/query-client";
import type { Schemas } from "@/api/types";
import { ErrorCallout } from "@/components/ui/callout";
import { Form, Submit, useFields } from "@/components/ui/form";
import { Folded } from "@/components/ui/page";
import { jumpRequest, LoginFields, loginRequest, loginValues } from "./login-fields";
import type { Host } from "./queries";

interface OptionProps {
  label: string;
  description?: string;
  legend: string;
  state: [boolean, (on: boolean) => void];
  children: ReactNode;
}

function Option({ label, description, legend, state: [on, setOn], children }: OptionProps) {
  return (
    <>
      <Checkbox
        label={label}
        description={description}
        checked={on}
        onChange={(event) => setOn(event.target.checked)}
      />
      {on && <Fieldset legend={legend}>{children}</Fieldset>}
    </>
  );
}

interface Props {
  host?: Host;
  /** What is settled about a new host. */
  preset?: Partial<Pick<Schemas["HostIn"], "name" | "kind" | "system" | "vsphere_server" | "vsphere_host">>;
  onDone: (host: Host) => void;
}

/** Registers a host, or edits the one that is given. */
export function HostForm({ host, preset, onDone }: Props) {
  const save = useAction(
    ({ name, ...body }: Omit<Schemas["HostIn"], "system">) =>
      host
        ? unwrap(api.PATCH("/api/v1/hosts/{host}", { params: { path: { host: host.id } }, body }))
        : unwrap(api.POST("/api/v1/hosts", { body: { ...preset, name, ...body } })),
    ["hosts"],
  );
  const { kind, system } = host ?? preset ?? {};
  const [native, esxi] = [kind === "native", kind === "esxi"];
  const noSudo = esxi || system === "windows";
  const shell = useState(Boolean(host?.ssh));
  const jump = useState(Boolean(host?.ssh?.jump));
  const guests = useState(Boolean(host?.guest_login));
  const hasSsh = !esxi || shell[0];
  const fields = useFields(
    {
      name: host?.name ?? preset?.name ?? "",
      machine: host?.machine ?? "",
      site: host?.site ?? "",
      bios_profile: host?.bios_profile ?? "",
      migration_address: host?.migration_address ?? "",
      work_dir: host?.targets[0]?.work_dir ?? "",
      ...loginValues("ssh", host?.ssh),
      ...loginValues("ssh.jump", host?.ssh?.jump),
      ...loginValues("guest_login", host?.guest_login),
    },
    save.error,
  );
  const { values, bind } = fields;
  function submit() {
    const ssh = {
      ...loginRequest("ssh", noSudo ? { ...values, "ssh.sudo": "" } : values),
      address: values["ssh.address"],
      jump: jump[0] ? jumpRequest(values) : null,
    };
    save.mutate(
      {
        name: values.name,
        ssh: hasSsh ? ssh : null,
        machine: values.machine || host?.name,
        site: values.site || undefined,
        bios_profile: values.bios_profile || null,
        ...(kind === "kvm" && { migration_address: values.migration_address || null }),
        ...(native
          ? { work_dir: values.work_dir || null }
          : { guest_login: guests[0] ? loginRequest("guest_login", values) : null }),
      },
      { onSuccess: onDone },
    );
  }
  const login = <LoginFields place="ssh" stored={host?.ssh} fields={fields} noSudo={noSudo} />;
  return (
    <Form onSubmit={submit}>
      <SimpleGrid cols={{ base: 1, xs: host ? 1 : 2 }} spacing="sm">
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
        <TextInput
          label="BIOS profile"
          placeholder="Performance, C-states off"
          description="In your words. Every run records it."
          {...bind("bios_profile")}
        />
      </SimpleGrid>
      {esxi ? (
        <Option
          label="Also log in over SSH"
          description="Adds esxtop, pcm and the host's logs."
          legend="SSH"
          state={shell}
        >
          {login}
        </Option>
      ) : (
        login
      )}
      {hasSsh && (
        <Option label="Reach it through a jump host" legend="Jump host" state={jump}>
          <LoginFields place="ssh.jump" stored={host?.ssh?.jump} fields={fields} noSudo />
        </Option>
      )}
      {!native && (
        <Option
          label="Its guests share a login"
          description="Then one click makes a VM a target."
          legend="Guest login"
          state={guests}
        >
          <LoginFields place="guest_login" stored={host?.guest_login} fields={fields} />
        </Option>
      )}
      <Folded
        title="Advanced"
        open={["machine", "site", "work_dir", "migration_address"].some((name) => name in fieldErrors(save.error))}
      >
        <TextInput
          label="Machine"
          placeholder={values.name}
          description="Hosts of one physical machine, such as its native and its ESXi side, never run at the same time."
          {...bind("machine")}
        />
        <TextInput
          label="Site"
          placeholder={esxi ? "That of its vSphere server" : "default"}
          description="Which workers can reach it."
          {...bind("site")}
        />
        {kind === "kvm" && (
          <TextInput
            label="Migration address"
            placeholder={values["ssh.address"] || "Its SSH address"}
            description="Where other hosts reach it when a guest migrates."
            {...bind("migration_address")}
          />
        )}
        {native && (
          <TextInput
            label="Work directory"
            placeholder={system === "windows" ? "The default" : "In /var/tmp"}
            description="For job files and output."
            {...bind("work_dir")}
          />
        )}
      </Folded>
      <ErrorCallout error={fields.otherError} />
      <Submit loading={save.isPending}>{host ? "Save" : hasSsh ? "Register and fetch its key" : "Register"}</Submit>
    </Form>
  );
}
