import { ApiError, csrfHeader } from "@/api/client";
import { withinRateLimit } from "@/api/rate-limit";
import type { Schemas } from "@/api/types";
import { hintPairs, type Hints } from "@/features/results/hints";
import { joinPair, type Pair } from "@/lib/labels";

/** A file as the user gave it. It may be an archive of many. */
export interface Source {
  path: string;
  content: Blob;
}

type OnProgress = (share: number) => void;

async function sendForm<Answer>(path: string, sources: Source[], fields: Pair[], onProgress?: OnProgress) {
  const form = new FormData();
  for (const [name, value] of fields) form.append(name, value);
  for (const source of sources) form.append("file", source.content, source.path);
  const { status, body } = await withinRateLimit(async () => {
    const request = await post(path, form, onProgress);
    const body = request.response as { code?: string } | null;
    return { body, status: request.status, retryAfter: request.getResponseHeader("Retry-After"), code: body?.code };
  });
  if (![200, 202].includes(status) || !body) throw ApiError.from(status, body);
  return body as Answer;
}

/** Uses XMLHttpRequest, since fetch cannot report how much has been sent. */
function post(path: string, form: FormData, onProgress?: OnProgress) {
  return new Promise<XMLHttpRequest>((resolve) => {
    const request = new XMLHttpRequest();
    request.open("POST", path);
    request.responseType = "json";
    for (const header of Object.entries(csrfHeader())) request.setRequestHeader(...header);
    request.upload.onprogress = ({ loaded, total }) => onProgress?.(total ? loaded / total : 0);
    request.onloadend = () => resolve(request);
    request.send(form);
  });
}

export function inspectFiles(sources: Source[], hints: Hints, onProgress?: OnProgress) {
  const fields = hintPairs(hints).map((pair): Pair => ["hint", joinPair(pair)]);
  return sendForm<Schemas["Inspected"][]>("/api/v1/uploads/inspect", sources, fields, onProgress);
}

export function storeRuns(
  sources: Source[],
  runs: Schemas["PlannedRun"][],
  batch: string | undefined,
  onProgress: OnProgress,
) {
  const fields: Pair[] = [["runs", JSON.stringify(runs)]];
  if (batch) fields.push(["batch", batch]);
  return sendForm<Schemas["UploadOut"]>("/api/v1/uploads", sources, fields, onProgress);
}

/** `fields` name the study or the batch, the host and the hints. */
export const attachRecording = (file: File, fields: Pair[]) =>
  sendForm<Schemas["AttachOut"]>("/api/v1/attachments", [{ path: file.name, content: file }], fields);

export const importBundle = (file: File, fields: Pair[], onProgress: OnProgress) =>
  sendForm<Schemas["ImportOut"]>("/api/v1/bundles", [{ path: file.name, content: file }], fields, onProgress);
