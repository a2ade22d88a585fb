import { Checkbox, Grid, NativeSelect, PasswordInput, Textarea, TextInput } from "@mantine/core";
import type { Schemas } from "@/api/types";
import type { Fields } from "@/components/ui/form";

/** Where a login stands in a request. */
type Place = "ssh" | "ssh.jump" | "guest_login" | "login";
type Part =
  "address" | "port" | "username" | "auth" | "private_key" | "passphrase" | "password" | "sudo" | "sudo_password";
type Values<P extends Place> = Record<`${P}.${Part}`, string>;
type Stored = Partial<Schemas["SshOut"]> | null | undefined;

export function loginValues<P extends Place>(place: P, login?: Stored) {
  const parts: Record<Part, string> = {
    address: login?.address ?? "",
    port: String(login?.port ?? 22),
    username: login?.username ?? "",
    auth: login?.auth ?? "key",
    private_key: "",
    passphrase: "",
    password: "",
    sudo: login?.sudo ? "on" : "",
    sudo_password: "",
  };
  return Object.fromEntries(Object.entries(parts).map(([part, value]) => [`${place}.${part}`, value])) as Values<P>;
}

/** An empty credential is left out, which keeps the stored one. */
function account<P extends Place>(place: P, values: Values<NoInfer<P>>) {
  const of = (part: Part): string => values[`${place}.${part}`];
  const credentials =
    of("auth") === "key"
      ? { private_key: of("private_key") || undefined, passphrase: of("passphrase") || undefined }
      : { password: of("password") || undefined };
  return { port: Number(of("port")), username: of("username"), ...credentials };
}

export function jumpRequest(values: Values<"ssh.jump">): Schemas["LoginIn"] {
  return { address: values["ssh.jump.address"], ...account("ssh.jump", values) };
}

/** Without its address, which a guest's login does not have. */
export function loginRequest<P extends Place>(place: P, values: Values<NoInfer<P>>): Schemas["GuestLoginIn"] {
  const of = (part: Part): string => values[`${place}.${part}`];
  const sudo = of("sudo") !== "";
  return { ...account<P>(place, values), sudo, sudo_password: (sudo && of("sudo_password")) || undefined };
}

interface Props<P extends Place> {
  place: P;
  stored?: Stored;
  fields: Pick<Fields<`${NoInfer<P>}.${Part}`>, "bind">;
  noSudo?: boolean;
}

export function LoginFields<P extends Place>({ place, stored, fields, noSudo }: Props<P>) {
  const bind = (part: Part) => fields.bind(`${place}.${part}`);
  const auth: string = bind("auth").value;
  const sudo = !noSudo && bind("sudo").value !== "";
  const addressed = place.startsWith("ssh");
  const secret = stored?.auth === auth ? { placeholder: "Leave empty to keep the stored one" } : { required: true };
  const user = <TextInput label="User" required autoComplete="off" {...bind("username")} />;
  return (
    <Grid gutter="sm">
      <Grid.Col span={8}>
        {addressed ? (
          <TextInput label="Address" required placeholder="Host name or IP address" {...bind("address")} />
        ) : (
          user
        )}
      </Grid.Col>
      <Grid.Col span={4}>
        <TextInput label="Port" required type="number" min={1} max={65535} {...bind("port")} />
      </Grid.Col>
      {addressed && <Grid.Col span={6}>{user}</Grid.Col>}
      <Grid.Col span={addressed ? 6 : 12}>
        <NativeSelect
          label="Logs in with"
          data={[
            { value: "key", label: "A private key" },
            { value: "password", label: "A password" },
          ]}
          {...bind("auth")}
        />
      </Grid.Col>
      {auth === "key" ? (
        <>
          <Grid.Col>
            <Textarea
              label="Private key"
              rows={3}
              spellCheck={false}
              placeholder="Paste the whole key file"
              description="Credentials are stored encrypted, and never shown again."
              {...secret}
              {...bind("private_key")}
            />
          </Grid.Col>
          {bind("private_key").value && (
            <Grid.Col>
              <PasswordInput
                label="Passphrase"
                placeholder="If the key has one"
                autoComplete="new-password"
                {...bind("passphrase")}
              />
            </Grid.Col>
          )}
        </>
      ) : (
        <Grid.Col>
          <PasswordInput label="Password" autoComplete="new-password" {...secret} {...bind("password")} />
        </Grid.Col>
      )}
      {!noSudo && (
        <Grid.Col>
          <Checkbox
            label="Run commands as root, through sudo"
            checked={sudo}
            onChange={(event) => bind("sudo").onChange(event.target.checked ? "on" : "")}
          />
        </Grid.Col>
      )}
      {sudo && (
        <Grid.Col>
          <PasswordInput
            label="Password for sudo"
            autoComplete="new-password"
            description="Only if sudo asks for one, and it is not the login's."
            {...bind("sudo_password")}
          />
        </Grid.Col>
      )}
    </Grid>
  );
}
