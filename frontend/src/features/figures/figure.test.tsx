import { screen } from "@testing-library/react";
import { http, HttpResponse } from "msw";
import { expect, test } from "vitest";
import { show } from "@/testing/render";
import { problem, server } from "@/testing/server";
import { Figure } from "./figure";

const NOTHING = { metrics: [], comparisons: [], curves: [], lines: [], timeline: null, findings: [], left_out: [] };

test.each(["ratio", "series"] as const)(
  "a %s figure holds its place until its code and numbers come",
  async (chart) => {
    const data = { ...NOTHING, title: "Reads", sentence: "No run matches.", spec: { chart } };
    server.use(http.post("/api/v1/figures/data", () => HttpResponse.json(data)));
    show(<Figure compact title="Reads" request={{ chart }} />);
    expect(screen.getByRole("heading", { name: "Reads" })).toBeVisible();
    expect(screen.getByRole("status", { name: "Loading" })).toBeVisible();
    expect(await screen.findByText("No run matches.")).toBeVisible();
    expect(screen.queryByRole("status", { name: "Loading" })).toBeNull();
  },
);

test("a figure that is refused says why", async () => {
  server.use(http.post("/api/v1/figures/data", () => problem(404, "not_found", "There is no such study.")));
  show(<Figure request={{ study: "gone" }} />);
  expect(await screen.findByText("There is no such study.")).toBeVisible();
});
