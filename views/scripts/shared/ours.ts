/** Whether our own server answered, and with success. Nothing else may be put into a page. */
export function isOurs(response: Response): boolean {
  return response.ok && response.headers.has("X-App-Handled");
}
