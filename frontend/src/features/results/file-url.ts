export const fileUrl = (id: string, inline = false) => `/api/v1/artifacts/${id}/content${inline ? "?inline=true" : ""}`;
