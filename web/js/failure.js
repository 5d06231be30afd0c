/**
 * Says, in place of the loading message, that the app cannot start.
 * @param {unknown} cause
 */
export function showFailure(cause) {
  const message = document.createElement("p");
  message.className = "shell-status";
  message.setAttribute("role", "alert");
  message.textContent =
    "The calculator could not load. Check your connection and reload. It needs WebAssembly, " +
    `in Chrome or Edge 108, Firefox 113, Safari 16.4 or later. (${cause})`;
  const loading = document.getElementById("loading");
  if (loading) loading.replaceWith(message);
  else document.body.prepend(message);
}
