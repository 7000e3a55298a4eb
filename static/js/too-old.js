// An old browser, as in many televisions, runs half of a page's script, and so would show a wrong page.
// This says so in its place. It is a classic script in the oldest syntax, so that every browser runs it.

(function () {
  var needed = [
    "findLast" in [],
    "at" in [],
    "hasOwn" in Object,
    "structuredClone" in window,
    "replaceChildren" in document.body,
  ];
  if (needed.indexOf(false) < 0) return;
  var notice = document.createElement("p");
  notice.setAttribute("role", "alert");
  notice.textContent =
    "This browser is too old for this page. Use Chrome or Edge 103, Firefox 115, Safari 15.4, or a newer one.";
  notice.style.cssText = "margin: 0; padding: 2em; background: #0b1220; color: #fff; font: 1.5rem/1.4 sans-serif";
  document.body.style.display = "none";
  document.documentElement.appendChild(notice);
})();
