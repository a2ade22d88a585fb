import { useQuery } from "@tanstack/react-query";
import { Callout, Message } from "@/components/ui/callout";
import { type Problem, statusQuery } from "./queries";

export function Problems({ problems }: { problems: Problem[] }) {
  return problems.map(({ code, site, severity, message, advice }) => (
    <Callout key={`${code} ${site}`} tone={severity} title={message}>
      <Message>{advice}</Message>
    </Callout>
  ));
}

/** For another page: the problem that holds up its subject, while it lasts. */
export function ServiceProblem({ code, site = null }: { code: string; site?: string | null }) {
  const all = useQuery(statusQuery).data?.problems ?? [];
  return (
    <Problems problems={all.filter((one) => one.code === "redis_away" || (one.code === code && one.site === site))} />
  );
}
