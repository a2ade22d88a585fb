import { queryOptions } from "@tanstack/react-query";
import { api, unwrap } from "@/api/client";
import type { Schemas } from "@/api/types";

export type Database = Schemas["DatabaseOut"];

export const DBMS: Record<Database["dbms"], string> = {
  mysql: "MySQL",
  mariadb: "MariaDB",
  postgresql: "PostgreSQL",
  oracle: "Oracle",
  sqlserver: "SQL Server",
};

/** By the target's name. */
export const databasesQuery = (target: string) =>
  queryOptions({
    queryKey: ["databases", target],
    queryFn: () => unwrap(api.GET("/api/v1/targets/{target}/databases", { params: { path: { target } } })),
  });
