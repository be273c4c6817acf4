// Says why the page cannot start. It is written into index.html, and in JavaScript that any browser can read.
(function () {
  function say(message) {
    var notice = document.getElementById("notice");
    if (!notice) return addEventListener("DOMContentLoaded", function () { say(message); });
    if (!notice.textContent) notice.textContent = message;
  }
  var modern = "".toWellFormed && window.MathMLElement && window.DecompressionStream && CSS.supports("selector(:has(a))");
  if (!modern) say("This browser is too old for this page. Update it, or use a recent Chrome, Edge, Firefox or Safari.");
  addEventListener("error", function (event) {
    if (!/^(SCRIPT|LINK)$/.test(event.target.tagName)) return;
    say("A file of this page is missing, perhaps because the page has been updated. Reload the page.");
  }, true);
})();
