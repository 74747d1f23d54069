// The line between the statement and the editor, which the pointer or the arrow keys move.

/** @type {Record<string, number>} */
const STEPS = { ArrowLeft: -2, ArrowRight: 2 };

/** @param {HTMLElement} divider */
export function makeMovable(divider) {
  /** @param {number} percent */
  function moveTo(percent) {
    const share = Math.min(Math.max(percent, Number(divider.ariaValueMin)), Number(divider.ariaValueMax));
    divider.ariaValueNow = String(Math.round(share));
    divider.parentElement?.style.setProperty("--brief-width", `${share}%`);
  }
  divider.addEventListener("pointerdown", (event) => {
    event.preventDefault();
    divider.setPointerCapture(event.pointerId);
  });
  divider.addEventListener("pointermove", ({ pointerId, clientX }) => {
    if (divider.hasPointerCapture(pointerId)) moveTo((100 * clientX) / innerWidth);
  });
  divider.addEventListener("keydown", ({ key }) => {
    if (key in STEPS) moveTo(Number(divider.ariaValueNow) + STEPS[key]);
  });
}
