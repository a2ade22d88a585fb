import { createRootRoute, createRoute, createRouter, lazyRouteComponent } from "@tanstack/react-router";
import type { ReactNode } from "react";
import { chunk } from "./api/chunks";
import { Loading } from "./components/ui/loaded";
import { Redirect } from "./components/ui/redirect";
import { readAuditSearch } from "./features/audit/view";
import { readBatchSearch } from "./features/checks/view";
import { readCompareView } from "./features/compare/view";
import { readFilters, readHistoryView } from "./features/history/view";
import { readLaunchSearch } from "./features/launch/place";
import { readPlanView } from "./features/plans/view";
import { readRunsView } from "./features/search/view";
import { Crashed, NotFound } from "./features/shell/dead-ends";
import { Shell } from "./features/shell/shell";
import { parseSearch, searchOf, stringifySearch } from "./lib/search";

const lazy = (load: () => Promise<{ default: () => ReactNode }>) => lazyRouteComponent(chunk(load));

const root = createRootRoute();
const signedIn = createRoute({ getParentRoute: () => root, id: "app", component: Shell });
const open = { getParentRoute: () => root };
const page = { getParentRoute: () => signedIn };
const settings = createRoute({ ...page, path: "/settings", component: lazy(() => import("./routes/settings")) });
const tab = { getParentRoute: () => settings };

const routeTree = root.addChildren([
  createRoute({ ...open, path: "/join", component: lazy(() => import("./routes/link")) }),
  createRoute({ ...open, path: "/reset", component: lazy(() => import("./routes/link")) }),
  createRoute({ ...open, path: "/setup", component: lazy(() => import("./routes/setup")) }),
  createRoute({
    ...open,
    path: "/sign-in",
    validateSearch: searchOf(["next", "sso_error"]),
    component: lazy(() => import("./routes/sign-in")),
  }),
  signedIn.addChildren([
    createRoute({ ...page, path: "/", component: lazy(() => import("./routes/home")) }),
    settings.addChildren([
      createRoute({ ...tab, path: "account", component: lazy(() => import("./routes/account")) }),
      createRoute({ ...tab, path: "tokens", component: lazy(() => import("./routes/tokens")) }),
      createRoute({ ...tab, path: "notifications", component: lazy(() => import("./routes/notifications")) }),
      createRoute({ ...tab, path: "people", component: lazy(() => import("./routes/people")) }),
      createRoute({
        ...tab,
        path: "audit",
        validateSearch: readAuditSearch,
        component: lazy(() => import("./routes/audit")),
      }),
      createRoute({ ...tab, path: "commands", component: lazy(() => import("./routes/commands")) }),
    ]),
    createRoute({ ...page, path: "/tokens", component: () => <Redirect to="/settings/tokens" /> }),
    createRoute({ ...page, path: "/queue", component: lazy(() => import("./routes/queue")) }),
    createRoute({ ...page, path: "/hosts", component: lazy(() => import("./routes/hosts")) }),
    createRoute({
      ...page,
      path: "/hosts/$host",
      remountDeps: ({ params }) => params,
      component: lazy(() => import("./routes/host")),
    }),
    createRoute({
      ...page,
      path: "/targets/$target",
      remountDeps: ({ params }) => params,
      component: lazy(() => import("./routes/target")),
    }),
    createRoute({
      ...page,
      path: "/vsphere/$server",
      remountDeps: ({ params }) => params,
      component: lazy(() => import("./routes/vsphere-server")),
    }),
    createRoute({
      ...page,
      path: "/launch",
      validateSearch: readLaunchSearch,
      component: lazy(() => import("./routes/launch")),
    }),
    createRoute({
      ...page,
      path: "/upload",
      validateSearch: searchOf(["study"]),
      component: lazy(() => import("./routes/upload")),
    }),
    createRoute({
      ...page,
      path: "/runs",
      validateSearch: readRunsView,
      component: lazy(() => import("./routes/runs")),
    }),
    createRoute({
      ...page,
      path: "/runs/$run",
      validateSearch: searchOf(["scale", "from", "to", "focus"], ["picks"]),
      remountDeps: ({ params }) => params,
      component: lazy(() => import("./routes/run")),
    }),
    createRoute({
      ...page,
      path: "/batches/$batch",
      validateSearch: readBatchSearch,
      component: lazy(() => import("./routes/batch")),
    }),
    createRoute({
      ...page,
      path: "/compare",
      validateSearch: readCompareView,
      component: lazy(() => import("./routes/compare")),
    }),
    createRoute({
      ...page,
      path: "/history",
      validateSearch: readFilters,
      component: lazy(() => import("./routes/histories")),
    }),
    createRoute({
      ...page,
      path: "/history/$case",
      validateSearch: readHistoryView,
      remountDeps: ({ params }) => params,
      component: lazy(() => import("./routes/history")),
    }),
    createRoute({ ...page, path: "/status", component: lazy(() => import("./routes/status")) }),
    createRoute({ ...page, path: "/bin", component: lazy(() => import("./routes/bin")) }),
    createRoute({ ...page, path: "/studies", component: lazy(() => import("./routes/studies")) }),
    createRoute({
      ...page,
      path: "/studies/$study",
      remountDeps: ({ params }) => params,
      component: lazy(() => import("./routes/study")),
    }),
    createRoute({
      ...page,
      path: "/figures/$figure",
      remountDeps: ({ params }) => params,
      component: lazy(() => import("./routes/figure")),
    }),
    createRoute({
      ...page,
      path: "/plans",
      validateSearch: searchOf(["study"]),
      component: lazy(() => import("./routes/plans")),
    }),
    createRoute({
      ...page,
      path: "/plans/new",
      validateSearch: readPlanView,
      component: lazy(() => import("./routes/new-plan")),
    }),
    createRoute({
      ...page,
      path: "/plans/$plan",
      validateSearch: readPlanView,
      remountDeps: ({ params }) => params,
      component: lazy(() => import("./routes/plan")),
    }),
    createRoute({
      ...page,
      path: "/studies/$study/plan",
      validateSearch: readPlanView,
      remountDeps: ({ params }) => params,
      component: lazy(() => import("./routes/study-plan")),
    }),
    createRoute({
      ...page,
      path: "/executions/$execution",
      remountDeps: ({ params }) => params,
      component: lazy(() => import("./routes/execution")),
    }),
    createRoute({ ...page, path: "/commands", component: () => <Redirect to="/settings/commands" /> }),
    createRoute({ ...page, path: "/docs", component: lazy(() => import("./routes/api-docs")) }),
    createRoute({ ...page, path: "$", component: NotFound }),
  ]),
]);

export const router = createRouter({
  routeTree,
  parseSearch,
  stringifySearch,
  scrollRestoration: true,
  defaultPreload: "intent",
  defaultPendingComponent: Loading,
  defaultErrorComponent: Crashed,
  defaultNotFoundComponent: NotFound,
});

declare module "@tanstack/react-router" {
  interface Register {
    router: typeof router;
  }
}
