import { upload } from "./support/figures";
import { iostat } from "./support/files";
import { expect, fromApi, inspect, test } from "./support/test";

const HOSTILE = "=1+1 <b>x</b> </script> $(id)";

test("a run is discussed, deleted and restored, and a rename meets another", async ({ page }) => {
  const button = (name: string) => page.getByRole("button", { name, exact: true });
  const inDialog = (name: string) => page.getByRole("dialog").getByRole("button", { name, exact: true });
  const batch = await upload(page, "Binned", [iostat("binned.txt", 100, 50, "0.10")]);
  const [run] = (await fromApi(page, `/batches/${batch}`)).runs;
  const headers = { "X-CSRF-Token": (await fromApi(page, "/auth/sign-in")).csrf_token };

  await page.goto(`/runs/${run.number}`);
  const words = `**Noisy** ${HOSTILE} [link](javascript:void(0)) ![plot](http://127.0.0.1:9/p.png)`;
  await page.getByLabel("New comment").fill(words);
  await page.keyboard.press("Control+Enter");
  const comment = page.getByRole("article", { name: "Comment by admin" });
  await expect(comment).toContainText(`Noisy ${HOSTILE} link Image: plot`);
  await expect(comment.locator("b, img, script, a[href^=javascript]")).toHaveCount(0);
  await expect(page.getByLabel("New comment")).toHaveValue("");
  await inspect(page, "comments");

  await button("Delete").click();
  await inDialog("Delete").click();
  await expect(page.getByText("This run is in the bin")).toBeVisible();
  await inspect(page, "run-in-the-bin");
  await button("Restore").click();
  await expect(comment).toBeVisible();

  await page.goto(`/studies/${run.study.id}`);
  await button("Rename").click();
  await page.getByRole("textbox", { name: "Name" }).fill("Mine");
  await page.request.patch(`/api/v1/studies/${run.study.id}`, { headers, data: { name: "Theirs" } });
  await inDialog("Save").click();
  await expect(page.getByRole("note").filter({ hasText: "changed the name" })).toContainText("Theirs");
  await expect(page.getByRole("textbox", { name: "Name" })).toHaveValue("Mine");
  await inspect(page, "conflict");
  await inDialog("Replace theirs").click();
  await expect(page.getByRole("dialog")).toBeHidden();

  await page.request.delete(`/api/v1/runs/${run.id}`, { headers });
  await button("Delete").click();
  await inDialog("Delete").click();
  await page.getByRole("link", { name: "Open the bin" }).click();
  await expect(page.getByRole("row", { name: /Mine with 0 runs/ })).toContainText("by admin");
  await expect(page.getByRole("row", { name: /binned.txt/ })).toContainText("must be restored first");
  await inspect(page, "bin");

  await page.goto("/settings/audit");
  await expect(page.getByRole("row", { name: /deleted study Mine/i })).toContainText("admin");
  await inspect(page, "audit");
});
