import { Grid, NativeSelect, PasswordInput, Textarea, TextInput } from "@mantine/core";
import { api, fieldErrors, unwrap } from "@/api/client";
import { useAction } from "@/api/query-client";
import { ErrorCallout } from "@/components/ui/callout";
import { Form, Submit, useFields } from "@/components/ui/form";
import { Folded } from "@/components/ui/page";
import { atServer, type Server } from "./queries";

type Given = Pick<Server, "name" | "address" | "port" | "username" | "ca_certificate"> & {
  password: string;
  site?: string;
};

/** Registers a vCenter or a lone ESXi host, or edits the one that is given. */
export function ServerForm({ server, onDone }: { server?: Server; onDone: (server: Server) => void }) {
  const save = useAction(
    ({ name, password, ...rest }: Given) =>
      server
        ? unwrap(
            api.PATCH("/api/v1/vsphere-servers/{server}", {
              ...atServer(server.id),
              body: { ...rest, password: password || undefined },
            }),
          )
        : unwrap(api.POST("/api/v1/vsphere-servers", { body: { name, password, ...rest } })),
    ["hosts"],
  );
  const { values, bind, otherError } = useFields(
    {
      name: server?.name ?? "",
      address: server?.address ?? "",
      port: String(server?.port ?? 443),
      username: server?.username ?? "",
      password: "",
      trust: server?.ca_certificate ? "ca" : "certificate",
      ca_certificate: server?.ca_certificate ?? "",
      site: server?.site ?? "",
    },
    save.error,
  );
  const { trust, ...given } = values;
  const submit = () =>
    save.mutate(
      {
        ...given,
        port: Number(given.port),
        site: given.site || undefined,
        ca_certificate: trust === "ca" ? given.ca_certificate : null,
      },
      { onSuccess: onDone },
    );
  return (
    <Form onSubmit={submit}>
      {!server && (
        <TextInput
          label="Name"
          required
          placeholder="vcenter"
          description="Letters, digits and . _ -"
          {...bind("name")}
        />
      )}
      <Grid gutter="sm">
        <Grid.Col span={8}>
          <TextInput label="Address" required placeholder="Of the vCenter, or of the host" {...bind("address")} />
        </Grid.Col>
        <Grid.Col span={4}>
          <TextInput label="Port" required type="number" min={1} max={65535} {...bind("port")} />
        </Grid.Col>
        <Grid.Col span={6}>
          <TextInput label="User" required autoComplete="off" {...bind("username")} />
        </Grid.Col>
        <Grid.Col span={6}>
          <PasswordInput
            label="Password"
            autoComplete="new-password"
            required={!server}
            placeholder={server && "Leave empty to keep it"}
            {...bind("password")}
          />
        </Grid.Col>
      </Grid>
      <NativeSelect
        label="Trust"
        data={[
          { value: "certificate", label: "The one certificate that I confirm" },
          { value: "ca", label: "Certificates that a CA has signed" },
        ]}
        {...bind("trust")}
      />
      {trust === "ca" && (
        <Textarea
          label="The CA's certificate"
          required
          rows={4}
          spellCheck={false}
          placeholder="-----BEGIN CERTIFICATE-----"
          {...bind("ca_certificate")}
        />
      )}
      <Folded title="Advanced" open={"site" in fieldErrors(save.error)}>
        <TextInput label="Site" placeholder="default" description="Which workers can reach it." {...bind("site")} />
      </Folded>
      <ErrorCallout error={otherError} />
      <Submit loading={save.isPending}>
        {server ? "Save" : trust === "ca" ? "Register and list its hosts" : "Register and fetch its certificate"}
      </Submit>
    </Form>
  );
}
