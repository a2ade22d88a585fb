import { Stack, Text } from "@mantine/core";
import { useQuery } from "@tanstack/react-query";
import { api } from "@/api/client";
import { allPages } from "@/api/paging";
import { DataTable } from "@/components/ui/data-table";
import { Loaded } from "@/components/ui/loaded";
import { Section } from "@/components/ui/page";
import { Age, Aside, Status } from "@/components/ui/values";
import { Invitations, InviteButton } from "@/features/accounts/invitations";
import { PersonActions } from "@/features/accounts/person-actions";
import { ROLES } from "@/features/accounts/roles";

export default function PeopleTab() {
  const query = useQuery({ queryKey: ["users"], queryFn: () => allPages((page) => api.GET("/api/v1/users", page)) });
  return (
    <Stack>
      <Section
        title="People"
        about="Viewers read. Members also launch, upload and edit. Admins also look after hosts and people."
        actions={<InviteButton />}
      >
        <Loaded query={query}>
          {(people) => (
            <DataTable
              name="people"
              rows={people}
              rowKey={({ id }) => id}
              columns={[
                {
                  title: "Name",
                  cell: ({ username, active }) => (
                    <>
                      <Text fw={500}>{username}</Text>
                      {!active && <Status look="stopped">Deactivated</Status>}
                    </>
                  ),
                },
                {
                  title: "Role",
                  cell: ({ role, single_sign_on }) => (
                    <>
                      {ROLES[role].name}
                      {single_sign_on && <Aside>From single sign-on groups</Aside>}
                    </>
                  ),
                },
                { title: "Joined", wide: true, cell: ({ created_at }) => <Age of={created_at} /> },
                { title: "Actions", header: null, cell: (person) => <PersonActions person={person} /> },
              ]}
            />
          )}
        </Loaded>
      </Section>
      <Invitations />
    </Stack>
  );
}
