import { searchOf } from "@/lib/search";

/** `about` is the name to show for `subject`. */
export const readAuditSearch = searchOf(["person", "action", "subject", "about", "q", "from", "to", "cursor"]);
export type AuditSearch = ReturnType<typeof readAuditSearch>;
