import { screen, waitFor } from "@testing-library/react";
import { http, HttpResponse } from "msw";
import { expect, test, vi } from "vitest";
import { setCsrfToken } from "@/api/client";
import { show } from "@/testing/render";
import { server } from "@/testing/server";
import { VolumeForm } from "./volume-form";

test("a DAX device is allowed only once its path is typed again", async () => {
  const sent = vi.fn();
  server.use(
    http.post("/api/v1/targets/db/volumes", async ({ request }) => {
      sent(request.headers.get("X-CSRF-Token"), await request.json());
      return HttpResponse.json({});
    }),
  );
  setCsrfToken("csrf");
  const { user } = show(<VolumeForm target="db" onDone={vi.fn()} />);
  await user.selectOptions(screen.getByLabelText("Kind"), "device");
  await user.type(screen.getByLabelText(/^Path/), "/dev/dax0.1");
  await user.type(screen.getByLabelText(/Volume name/), "dax");
  await user.type(screen.getByRole("textbox", { name: "Storage" }), "pmem");
  const allow = screen.getByRole("button", { name: /Allow/ });
  await user.type(screen.getByLabelText(/again/), "/dev/dax0.0");
  expect(allow).toBeDisabled();
  await user.keyboard("{Backspace}1");
  await user.click(allow);
  const body = { name: "dax", kind: "device", path: "/dev/dax0.1", storage: "pmem", confirm_overwrite: "/dev/dax0.1" };
  await waitFor(() => expect(sent).toHaveBeenCalledWith("csrf", body));
});
