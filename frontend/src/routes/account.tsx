import { Button, Group, PasswordInput, Stack, Text } from "@mantine/core";
import { api, unwrap } from "@/api/client";
import { useAction } from "@/api/query-client";
import type { Schemas } from "@/api/types";
import { Callout, ErrorCallout } from "@/components/ui/callout";
import { Form, useFields } from "@/components/ui/form";
import { Section } from "@/components/ui/page";
import { NewPasswordInput } from "@/features/accounts/fields";
import { useUser } from "@/features/accounts/queries";
import { ROLES } from "@/features/accounts/roles";

function PasswordForm() {
  const change = useAction(
    (body: Schemas["PasswordChange"]) => unwrap(api.POST("/api/v1/auth/password", { body })),
    [],
  );
  const { values, set, bind, otherError } = useFields({ current_password: "", new_password: "" }, change.error);
  function clear() {
    set("current_password", "");
    set("new_password", "");
  }
  return (
    <Form onSubmit={() => change.mutate(values, { onSuccess: clear })}>
      <Stack maw="22rem">
        <PasswordInput
          label="Current password"
          autoComplete="current-password"
          required
          withAsterisk={false}
          {...bind("current_password")}
        />
        <NewPasswordInput label="New password" {...bind("new_password")} />
      </Stack>
      <ErrorCallout error={otherError} />
      {change.isSuccess && <Callout tone="good">Your password is changed.</Callout>}
      <Group>
        <Button type="submit" loading={change.isPending}>
          Change password
        </Button>
      </Group>
    </Form>
  );
}

export default function AccountTab() {
  const user = useUser();
  if (!user) return null;
  return (
    <Stack>
      <Section title={user.username} about={`${ROLES[user.role].name}. ${ROLES[user.role].may}`} />
      {user.has_password ? (
        <Section title="Password" about="A change signs you out of every other browser. Your API tokens keep working.">
          <PasswordForm />
        </Section>
      ) : (
        <Section title="Password">
          <Text>You use single sign-on, so your identity provider keeps your password.</Text>
        </Section>
      )}
    </Stack>
  );
}
