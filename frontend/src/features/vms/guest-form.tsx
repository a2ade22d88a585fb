import { TextInput } from "@mantine/core";
import { api, unwrap } from "@/api/client";
import { useAction } from "@/api/query-client";
import type { Schemas } from "@/api/types";
import { ErrorCallout } from "@/components/ui/callout";
import { Form, Submit, useFields } from "@/components/ui/form";
import { LoginFields, loginRequest, loginValues } from "@/features/hosts/login-fields";
import type { Host, Target } from "@/features/hosts/queries";
import { atHost, atTarget } from "./queries";

export const addTarget = (host: Host, body: Schemas["TargetIn"]) =>
  unwrap(api.POST("/api/v1/hosts/{host}/targets", { ...atHost(host.id), body }));

interface Props {
  of: { host: Host; vm: Schemas["VmOut"] } | { target: Target };
  onDone: (target: Target) => void;
}

/** Makes a VM a target, or edits how a target is reached. */
export function GuestForm({ of, onDone }: Props) {
  const target = "target" in of ? of.target : undefined;
  const asksLogin = "target" in of || !of.host.guest_login;
  const save = useAction(
    ({ name, work_dir, ...body }: Omit<Schemas["TargetPatch"], "changes_allowed"> & { name: string | null }) =>
      "target" in of
        ? unwrap(api.PATCH("/api/v1/targets/{target}", { ...atTarget(of.target.id), body: { ...body, work_dir } }))
        : addTarget(of.host, { ...body, vm: of.vm.id, name }),
    ["hosts"],
  );
  const fields = useFields(
    {
      name: "",
      address: (target?.fixed_address && target.ssh?.address) || "",
      work_dir: target?.work_dir ?? "",
      ...loginValues("login", target?.ssh),
    },
    save.error,
  );
  const { values, bind } = fields;
  const submit = () =>
    save.mutate(
      {
        name: values.name || null,
        address: values.address || null,
        work_dir: values.work_dir || null,
        login: asksLogin ? loginRequest("login", values) : null,
      },
      { onSuccess: onDone },
    );
  return (
    <Form onSubmit={submit}>
      {"vm" in of && <TextInput label="Target name" placeholder={of.vm.name} {...bind("name")} />}
      {asksLogin && (
        <LoginFields
          place="login"
          stored={target?.ssh}
          fields={fields}
          noSudo={("vm" in of ? of.vm.guest_os : of.target.system) === "windows"}
        />
      )}
      <TextInput
        label="Fixed address"
        description="If empty, the hypervisor is asked for it each time."
        {...bind("address")}
      />
      {target && <TextInput label="Work directory" description="For job files and output." {...bind("work_dir")} />}
      <ErrorCallout error={fields.otherError} />
      <Submit loading={save.isPending}>{target ? "Save" : "Make it a target"}</Submit>
    </Form>
  );
}
