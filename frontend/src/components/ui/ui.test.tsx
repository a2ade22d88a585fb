import { useQuery } from "@tanstack/react-query";
import { screen } from "@testing-library/react";
import { http, HttpResponse } from "msw";
import { expect, test } from "vitest";
import { api, unwrap } from "@/api/client";
import { show } from "@/testing/render";
import { problem, server } from "@/testing/server";
import { FailureCallout } from "./callout";
import { DataTable } from "./data-table";
import { Loaded } from "./loaded";

function Study() {
  const study = useQuery({
    queryKey: ["study"],
    queryFn: () => unwrap(api.GET("/api/v1/studies/{study}", { params: { path: { study: "s" } } })),
  });
  return <Loaded query={study}>{({ name }) => name}</Loaded>;
}

test("a page that got no answer recovers by itself", async () => {
  server.use(
    http.get("/api/v1/studies/s", () => HttpResponse.error(), { once: true }),
    http.get("/api/v1/studies/s", () => HttpResponse.json({ name: "The study" })),
  );
  show(<Study />);
  expect(await screen.findByText(/did not answer/)).toBeVisible();
  expect(await screen.findByText("The study")).toBeVisible();
  expect(screen.queryByText(/did not answer/)).toBeNull();
});

test("a refusal is shown in the API's words", async () => {
  server.use(http.get("/api/v1/studies/s", () => problem(404, "no_such_study", "There is no study <s>.")));
  show(<Study />);
  expect(await screen.findByRole("alert")).toHaveTextContent("There is no study <s>.");
});

test("a failure gives the step, the tool's words and what to do", () => {
  const failure = {
    code: "x",
    step: "prepare",
    message: "fio ended.",
    output: "No space left",
    advice: "Lower `size`.",
  };
  show(<FailureCallout title="Failed" failure={failure} />);
  expect(screen.getByRole("alert")).toHaveTextContent(
    /step “prepare”.*fio ended.*No space left.*What to do: Lower size/,
  );
});

test("a table searches all its rows, whichever page is open", async () => {
  const rows = Array.from({ length: 25 }, (_, n) => `disk${n}`);
  const { user } = show(
    <DataTable
      name="disks"
      rows={rows}
      pageSize={10}
      searchText={String}
      columns={[{ title: "Disk", cell: String }]}
    />,
  );
  await user.click(screen.getByText("3"));
  expect(screen.getAllByRole("cell")).toHaveLength(5);
  await user.type(screen.getByLabelText("Search disks"), "DISK7");
  expect(screen.getByRole("cell")).toHaveTextContent("disk7");
});
