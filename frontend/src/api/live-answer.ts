import { useDebouncedValue } from "@mantine/hooks";
import { keepPreviousData, useQuery } from "@tanstack/react-query";
import { poll } from "./query-client";

/** The answer to a request that a form builds, asked again whenever typing pauses. Null asks nothing. */
export function useLiveAnswer<Body, Answer>(
  key: string,
  request: Body | null,
  ask: (body: Body) => Promise<Answer>,
  againInMs: (answer: Answer) => number | false = () => false,
) {
  const wanted = JSON.stringify(request);
  const [settled] = useDebouncedValue(wanted, 250);
  const enabled = request !== null && settled !== "null";
  const { data, error, isPlaceholderData } = useQuery({
    queryKey: [key, settled],
    queryFn: () => ask(JSON.parse(settled) as Body),
    enabled,
    placeholderData: keepPreviousData,
    gcTime: 0,
    refetchInterval: poll(againInMs),
  });
  return {
    data: enabled ? data : undefined,
    error: enabled ? error : null,
    outdated: request !== null && (wanted !== settled || isPlaceholderData),
  };
}
