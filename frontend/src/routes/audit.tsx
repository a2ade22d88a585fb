import { keepPreviousData, useQuery } from "@tanstack/react-query";
import { useNavigate, useSearch } from "@tanstack/react-router";
import { Loaded } from "@/components/ui/loaded";
import { Empty, Section } from "@/components/ui/page";
import { Pager } from "@/components/ui/pager";
import { AuditFilters } from "@/features/audit/audit-filters";
import { AuditTable } from "@/features/audit/audit-table";
import { auditQuery } from "@/features/audit/queries";

export default function AuditPage() {
  const search = useSearch({ from: "/app/settings/audit" });
  const navigate = useNavigate({ from: "/settings/audit" });
  const change = (changed: typeof search) =>
    void navigate({ search: { ...search, ...changed, cursor: undefined }, replace: true, resetScroll: false });
  const entries = useQuery({ ...auditQuery(search), placeholderData: keepPreviousData });

  return (
    <Section title="Audit log" about="Every change and sign-in, newest first. Entries cannot be edited or deleted.">
      <AuditFilters value={search} onChange={change} />
      <Loaded query={entries}>
        {({ items, next_cursor }) => (
          <>
            {items.length ? <AuditTable entries={items} /> : <Empty title="No entry matches" />}
            <Pager cursor={search.cursor} next={next_cursor} words={["Newest", "Older"]} />
          </>
        )}
      </Loaded>
    </Section>
  );
}
