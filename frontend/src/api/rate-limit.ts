const MOST_WAITS = 10;
const LONGEST_WAIT_S = 60;

export interface Answer {
  status: number;
  retryAfter: string | null;
  /** The problem's code. Too many wrong passwords are a 429 too, and people should be told of those. */
  code: unknown;
}

/** Sends again while the server says to slow down. Such a request was not taken, so a change is safe to repeat. */
export async function withinRateLimit<T extends Answer>(send: () => Promise<T>): Promise<T> {
  for (let waits = 0; ; waits++) {
    const answer = await send();
    if (answer.status !== 429 || answer.code !== "rate_limited" || waits === MOST_WAITS) return answer;
    const waitS = Math.min(Number(answer.retryAfter) || 1, LONGEST_WAIT_S);
    await new Promise((resolve) => setTimeout(resolve, waitS * 1000));
  }
}

export async function patientFetch(request: Request): Promise<Response> {
  const { response } = await withinRateLimit(async () => {
    const response = await fetch(request.clone());
    const { status, headers } = response;
    const problem = status === 429 ? await readProblem(response.clone()) : null;
    return { response, status, retryAfter: headers.get("Retry-After"), code: problem?.code };
  });
  return response;
}

const readProblem = (response: Response) => response.json().catch(() => null) as Promise<{ code?: string } | null>;
