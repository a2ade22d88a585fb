import { Grid, NativeSelect, PasswordInput, Textarea, TextInput } from "@mantine/core";
import type { Schemas } from "@/api/types";
import type { Fields } from "@/components/ui/form";

type Hop = "ssh" | "ssh.jump";
type Part = "address" | "port" | "username" | "auth" | "private_key" | "passphrase" | "password";
type Values<H extends Hop> = Record<`${H}.${Part}`, string>;

export function loginValues<H extends Hop>(hop: H, login: Schemas["LoginOut"] | null | undefined) {
  const parts: Record<Part, string> = {
    address: login?.address ?? "",
    port: String(login?.port ?? 22),
    username: login?.username ?? "",
    auth: login?.auth ?? "key",
    private_key: "",
    passphrase: "",
    password: "",
  };
  return Object.fromEntries(Object.entries(parts).map(([part, value]) => [`${hop}.${part}`, value])) as Values<H>;
}

/** An empty credential is left out, which keeps the stored one. */
export function loginRequest(hop: Hop, values: Values<Hop>): Schemas["LoginIn"] {
  const of = (part: Part) => values[`${hop}.${part}`];
  const credentials =
    of("auth") === "key"
      ? { private_key: of("private_key") || undefined, passphrase: of("passphrase") || undefined }
      : { password: of("password") || undefined };
  return { address: of("address"), port: Number(of("port")), username: of("username"), ...credentials };
}

interface Props extends Pick<Fields<`${Hop}.${Part}`>, "values" | "bind"> {
  hop: Hop;
  stored: Schemas["LoginOut"] | null | undefined;
}

export function LoginFields({ hop, stored, values, bind }: Props) {
  const auth = values[`${hop}.auth`];
  const secret = stored?.auth === auth ? { placeholder: "Leave empty to keep the stored one" } : { required: true };
  return (
    <Grid gutter="sm">
      <Grid.Col span={8}>
        <TextInput label="Address" required placeholder="Host name or IP address" {...bind(`${hop}.address`)} />
      </Grid.Col>
      <Grid.Col span={4}>
        <TextInput label="Port" required type="number" min={1} max={65535} {...bind(`${hop}.port`)} />
      </Grid.Col>
      <Grid.Col span={6}>
        <TextInput label="User" required autoComplete="off" {...bind(`${hop}.username`)} />
      </Grid.Col>
      <Grid.Col span={6}>
        <NativeSelect
          label="Logs in with"
          data={[
            { value: "key", label: "A private key" },
            { value: "password", label: "A password" },
          ]}
          {...bind(`${hop}.auth`)}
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
              {...bind(`${hop}.private_key`)}
            />
          </Grid.Col>
          {values[`${hop}.private_key`] && (
            <Grid.Col>
              <PasswordInput
                label="Passphrase"
                placeholder="If the key has one"
                autoComplete="new-password"
                {...bind(`${hop}.passphrase`)}
              />
            </Grid.Col>
          )}
        </>
      ) : (
        <Grid.Col>
          <PasswordInput label="Password" autoComplete="new-password" {...secret} {...bind(`${hop}.password`)} />
        </Grid.Col>
      )}
    </Grid>
  );
}
