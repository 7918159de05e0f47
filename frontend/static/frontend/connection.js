// Requests to our own server, and the notice that it cannot be reached.

export class Refused extends Error {
  constructor({ field, message }) {
    super(message);
    this.field = field;
  }
}

export function showOffline(isOffline) {
  document.getElementById("offline").hidden = !isOffline;
}

export function refusalIn(text, status) {
  try {
    return new Refused(JSON.parse(text).errors[0]);
  } catch {
    return new Refused({ message: `The server answered ${status}.` });
  }
}

/** Throws Refused if the server says no, and anything else if it could not be asked. */
export async function request(url, options = {}) {
  const headers = { "X-Requested-With": "fetch", ...options.headers };
  let response;
  try {
    response = await fetch(url, { signal: AbortSignal.timeout(30_000), ...options, headers });
    // A proxy's way of saying the same.
    if ([502, 503, 504].includes(response.status)) throw new Error("unavailable");
  } catch (error) {
    showOffline(true);
    throw error;
  }
  showOffline(false);
  if (!response.ok) throw refusalIn(await response.text(), response.status);
  return response;
}
