import { Skeleton, Stack } from "@mantine/core";
import type { UseQueryResult } from "@tanstack/react-query";
import type { ReactNode } from "react";
import { isPassing } from "@/api/client";
import { Callout, ErrorCallout } from "./callout";

export function Loading() {
  return (
    <Stack gap="sm" role="status" aria-label="Loading">
      <Skeleton h={20} w="35%" />
      <Skeleton h={20} />
      <Skeleton h={20} w="80%" />
    </Stack>
  );
}

/** A query's loading and error states. While the server is away the last answer stays, marked as such. */
export function Loaded<T>({ query, children }: { query: UseQueryResult<T>; children: (data: T) => ReactNode }) {
  const { data, error } = query;
  if (error && !isPassing(error)) return <ErrorCallout error={error} />;
  return (
    <>
      {error && (
        <Callout tone="warning">
          {error.message} Trying again{data === undefined ? "." : "; what you see may be out of date."}
        </Callout>
      )}
      {data !== undefined ? children(data) : !error && <Loading />}
    </>
  );
}
