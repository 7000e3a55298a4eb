// The console's HTTP calls. Paths are relative, so that a proxy's prefix is kept.

const PATIENCE_MS = 10_000;

/** Answers the JSON, or throws an Error with a message for the operator and the server's `code`. */
export async function call(method, path, body) {
  let response, answer;
  try {
    response = await fetch(path, {
      method,
      headers: body && { "Content-Type": "application/json" },
      body: JSON.stringify(body),
      cache: "no-store",
      signal: AbortSignal.timeout(PATIENCE_MS),
    });
    answer = response.status === 204 ? null : await response.json();
  } catch {
    const doubt = method === "GET" ? "" : " Check whether this took effect before you try again.";
    throw new Error(`The server did not answer.${doubt}`);
  }
  if (response.ok) return answer;
  throw Object.assign(new Error(), answer.error);
}

/** Runs `action` unless `control` is still busy with the last, and shows a refusal in `problem`. */
export async function attempt(control, problem, action) {
  if (control.ariaDisabled === "true") return;
  // Unlike `disabled`, this keeps the focus.
  control.ariaDisabled = "true";
  problem.textContent = "";
  try {
    await action();
  } catch (error) {
    problem.textContent = error.message;
  }
  control.ariaDisabled = null;
}

export function onSubmit(form, problem, action) {
  form.addEventListener("submit", (event) => {
    event.preventDefault();
    attempt(form.querySelector("button"), problem, () => action(form.elements));
  });
}
