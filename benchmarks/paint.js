// @ts-check
// Runs in the page. Times one input until the frame that shows its full effect has been painted.

/** @param {string} type  The kind of event that starts the clock. @returns {Promise<number>} */
function timeToPaint(type) {
  const root = /** @type {HTMLElement} */ (document.querySelector(".lab"));
  const atRest = () => root.dataset.pending === "0";
  return new Promise((resolve) => {
    /** @param {Event} event */
    function started({ timeStamp }) {
      const observer = new MutationObserver(check);
      let checks = 0;
      function check() {
        const thisCheck = ++checks;
        if (!atRest()) return;
        // A task queued from a frame's callback runs once that frame has been painted.
        requestAnimationFrame(() =>
          setTimeout(() => {
            if (thisCheck !== checks) return; // the page asked something during that frame
            observer.disconnect();
            resolve(performance.now() - timeStamp);
          }),
        );
      }
      observer.observe(root, { attributeFilter: ["data-pending"] });
      check();
    }
    // On the window, so the page's own listeners have run, and sent their requests, by then.
    addEventListener(type, started, { once: true });
  });
}

Object.assign(window, { timeToPaint });
