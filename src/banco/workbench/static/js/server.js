// Talking to the server. Addresses are relative, so that they carry the page's token.

const GONE = {
  cause: "the workbench's server does not answer",
  remedy: "Run `banco serve` again, and open the address that it prints.",
};

/** Has the `cause` and `remedy` that the page shows. */
export class Refusal extends Error {
  constructor(problem) {
    super(problem.cause);
    this.problem = problem;
  }
}

export async function request(address, options = {}) {
  const response = await fetch(address, options).catch(() => {
    throw new Refusal(GONE);
  });
  if (response.ok) return response;
  const [cause, remedy] = (await response.text()).split("\n");
  throw new Refusal({ cause, remedy });
}

export const problemOf = (error) => error.problem ?? { cause: error.message };

/** The messages of a job, as they come. Aborting the `signal` cancels the job. */
export async function* messages(job, signal) {
  const response = await request("jobs", { method: "POST", body: JSON.stringify(job), signal });
  const reader = response.body.pipeThrough(new TextDecoderStream()).getReader();
  let rest = "";
  for (;;) {
    const { value, done } = await reader.read().catch(() => {
      throw new Refusal(GONE);
    });
    if (done) return;
    const lines = (rest + value).split("\n");
    rest = lines.pop();
    for (const line of lines) yield JSON.parse(line);
  }
}
