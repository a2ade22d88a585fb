import { TextLink } from "@/components/ui/links";
import { ForAdmins } from "@/features/accounts/only";

export function AuditLink({ subject, about }: { subject: string; about: string }) {
  return (
    <ForAdmins>
      <TextLink to="/settings/audit" search={{ subject, about }}>
        Audit log
      </TextLink>
    </ForAdmins>
  );
}
