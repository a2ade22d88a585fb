import { NativeSelect, Text, TextInput } from "@mantine/core";
import { useQuery } from "@tanstack/react-query";
import { api, unwrap } from "@/api/client";
import { allPages } from "@/api/paging";
import { useAction } from "@/api/query-client";
import type { Schemas } from "@/api/types";
import { ErrorCallout } from "@/components/ui/callout";
import { ConfirmButton } from "@/components/ui/confirm-button";
import { DataTable } from "@/components/ui/data-table";
import { DialogButton } from "@/components/ui/dialog-button";
import { Form, Submit, useFields } from "@/components/ui/form";
import { Loaded } from "@/components/ui/loaded";
import { Section } from "@/components/ui/page";
import { Age } from "@/components/ui/values";
import { count } from "@/lib/numbers";
import { IssuedLink } from "./issued-link";
import { type Role, ROLE_CHOICES, ROLES } from "./roles";

const LIFETIMES = [1, 7, 30].map((days) => ({ value: String(days), label: count(days, "day") }));

function InviteForm() {
  const invite = useAction(
    (body: Schemas["InvitationIn"]) => unwrap(api.POST("/api/v1/invitations", { body })),
    ["invitations"],
  );
  const { values, bind, otherError } = useFields({ note: "", role: "member", expires_in_days: "7" }, invite.error);
  const role = values.role as Role;
  const body = { role, note: values.note.trim() || null, expires_in_days: Number(values.expires_in_days) };
  if (invite.data) return <IssuedLink {...invite.data} />;
  return (
    <Form onSubmit={() => invite.mutate(body)}>
      <TextInput label="For" description="A note for the admins. Optional." data-autofocus {...bind("note")} />
      <NativeSelect label="Role" description={ROLES[role].may} data={ROLE_CHOICES} {...bind("role")} />
      <NativeSelect label="Valid for" data={LIFETIMES} {...bind("expires_in_days")} />
      <ErrorCallout error={otherError} />
      <Submit loading={invite.isPending}>Create link</Submit>
    </Form>
  );
}

export function InviteButton() {
  return (
    <DialogButton label="Invite someone" title="Invite someone" variant="filled">
      {() => <InviteForm />}
    </DialogButton>
  );
}

function Revoke({ id }: { id: string }) {
  const params = { path: { invitation_id: id } };
  const revoke = useAction(
    () => unwrap(api.DELETE("/api/v1/invitations/{invitation_id}", { params })),
    ["invitations"],
  );
  return (
    <ConfirmButton
      small
      label="Revoke"
      question="Revoke this invitation?"
      consequence="Its link stops working."
      action={revoke}
    />
  );
}

export function Invitations() {
  const query = useQuery({
    queryKey: ["invitations"],
    queryFn: () => allPages((page) => api.GET("/api/v1/invitations", page)),
  });
  return (
    <Section title="Open invitations">
      <Loaded query={query}>
        {(rows) =>
          rows.length ? (
            <DataTable
              name="invitations"
              rows={rows}
              rowKey={({ id }) => id}
              columns={[
                { title: "For", cell: ({ note }) => note ?? "Anyone with the link" },
                { title: "Role", cell: ({ role }) => ROLES[role].name },
                { title: "Invited by", wide: true, cell: ({ created_by }) => created_by.username },
                { title: "Expires", cell: ({ expires_at }) => <Age of={expires_at} /> },
                { title: "Actions", header: null, numeric: true, cell: ({ id }) => <Revoke id={id} /> },
              ]}
            />
          ) : (
            <Text c="dimmed">None. An invitation is a link that creates one account.</Text>
          )
        }
      </Loaded>
    </Section>
  );
}
