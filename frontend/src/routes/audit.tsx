import { Group } from "@mantine/core";
import { keepPreviousData, useQuery } from "@tanstack/react-query";
import { useNavigate, useSearch } from "@tanstack/react-router";
import { ButtonLink } from "@/components/ui/links";
import { Loaded } from "@/components/ui/loaded";
import { Empty, Section } from "@/components/ui/page";
import { AuditFilters } from "@/features/audit/audit-filters";
import { AuditTable } from "@/features/audit/audit-table";
import { auditQuery } from "@/features/audit/queries";

export default function AuditPage() {
  const search = useSearch({ from: "/app/settings/audit" });
  const navigate = useNavigate({ from: "/settings/audit" });
  const change = (changed: typeof search) =>
    void navigate({ search: { ...search, ...changed, cursor: undefined }, replace: true, resetScroll: false });
  const entries = useQuery({ ...auditQuery(search), placeholderData: keepPreviousData });
  const page = (name: string, cursor?: string) => (
    <ButtonLink to="/settings/audit" search={{ ...search, cursor }} variant="default">
      {name}
    </ButtonLink>
  );

  return (
    <Section title="Audit log" about="Every change and sign-in, newest first. Entries cannot be edited or deleted.">
      <AuditFilters value={search} onChange={change} />
      <Loaded query={entries}>
        {({ items, next_cursor }) => (
          <>
            {items.length ? <AuditTable entries={items} /> : <Empty title="No entry matches" />}
            {(search.cursor || next_cursor) && (
              <Group justify="flex-end" gap="xs">
                {search.cursor && page("Newest")}
                {next_cursor && page("Older", next_cursor)}
              </Group>
            )}
          </>
        )}
      </Loaded>
    </Section>
  );
}
