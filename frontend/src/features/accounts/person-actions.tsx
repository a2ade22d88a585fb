import { Button, Group, NativeSelect, Text } from "@mantine/core";
import { api, unwrap } from "@/api/client";
import { useAction } from "@/api/query-client";
import type { Schemas } from "@/api/types";
import { ErrorCallout } from "@/components/ui/callout";
import { ConfirmButton } from "@/components/ui/confirm-button";
import { DialogButton } from "@/components/ui/dialog-button";
import { EditButton } from "@/components/ui/edit-button";
import { Form, Submit } from "@/components/ui/form";
import { IssuedLink } from "./issued-link";
import { type Role, ROLE_CHOICES, ROLES } from "./roles";

type Person = Schemas["PersonOut"];

const STALE = ["users", "auth", "invitations", "tokens"];
const at = ({ id }: Person) => ({ params: { path: { user: id } } });

function ResetForm({ person }: { person: Person }) {
  const issue = useAction(() => unwrap(api.POST("/api/v1/users/{user}/reset-link", at(person))), []);
  if (issue.data) return <IssuedLink {...issue.data} />;
  return (
    <Form onSubmit={() => issue.mutate()}>
      <Text>Whoever has the link can set a new password. The old one works until then.</Text>
      <ErrorCallout error={issue.error} />
      <Submit loading={issue.isPending}>Create link</Submit>
    </Form>
  );
}

export function PersonActions({ person }: { person: Person }) {
  const name = person.username;
  const patch = (body: Schemas["UserPatch"]) => unwrap(api.PATCH("/api/v1/users/{user}", { ...at(person), body }));
  const setRole = useAction((role: Role) => patch({ role }), STALE);
  const toggle = useAction(() => patch({ active: !person.active }), STALE);
  return (
    <Group gap={6} justify="flex-end">
      {person.active && !person.single_sign_on && (
        <DialogButton label="Reset password" title={`Reset the password of ${name}`} size="compact-xs">
          {() => <ResetForm person={person} />}
        </DialogButton>
      )}
      <EditButton button="Change role" title={`The role of ${name}`} save="Save" value={person.role} action={setRole}>
        {(role, setDraft) => (
          <>
            <NativeSelect
              label="Role"
              description={ROLES[role].may}
              data={ROLE_CHOICES}
              value={role}
              onChange={(event) => setDraft(event.target.value as Role)}
            />
            {person.single_sign_on && <Text>Their groups set the role again at their next sign-in.</Text>}
          </>
        )}
      </EditButton>
      {person.active ? (
        <ConfirmButton
          small
          label="Deactivate"
          question={`Deactivate ${name}?`}
          consequence="Their sign-ins, tokens and links end at once, and their plans and schedules stop launching. What they made stays."
          action={toggle}
        />
      ) : (
        <>
          <Button variant="default" size="compact-xs" loading={toggle.isPending} onClick={() => toggle.mutate()}>
            Reactivate
          </Button>
          <ErrorCallout error={toggle.error} />
        </>
      )}
    </Group>
  );
}
