import type { FileWithPath } from "@mantine/dropzone";
import { ApiError, csrfHeader } from "@/api/client";
import type { Schemas } from "@/api/types";
import type { Pair } from "@/lib/labels";

/** A file from a dropped folder keeps its place in that folder. */
export const pathOf = (file: FileWithPath) => (file.path ?? file.name).replace(/^\.?\//, "");

/** Uses XMLHttpRequest, since fetch cannot report how much has been sent. */
export function sendUpload(files: FileWithPath[], fields: Pair[], onProgress: (share: number) => void) {
  const form = new FormData();
  for (const [name, value] of fields) form.append(name, value);
  for (const file of files) form.append("file", file, pathOf(file));
  return new Promise<Schemas["UploadOut"]>((resolve, reject) => {
    const request = new XMLHttpRequest();
    request.open("POST", "/api/v1/uploads");
    request.responseType = "json";
    for (const header of Object.entries(csrfHeader())) request.setRequestHeader(...header);
    request.upload.onprogress = ({ loaded, total }) => onProgress(total ? loaded / total : 0);
    request.onloadend = () =>
      request.status === 202 ? resolve(request.response) : reject(ApiError.from(request.status, request.response));
    request.send(form);
  });
}
