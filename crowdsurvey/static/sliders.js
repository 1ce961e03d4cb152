// Ties each slider to its number box. Only the box is submitted, and it is empty until set.

export function connectSliders(form) {
  const shares = [...form.querySelectorAll(".share")].map((share) => ({
    slider: share.querySelector("[type=range]"),
    box: share.querySelector("[type=number]"),
    chosen: share.querySelector("[type=number]").value !== "",
  }));
  const total = form.querySelector(".total");

  function show() {
    for (const { slider, box } of shares) {
      const unset = box.value === "";
      slider.value = unset ? 50 : box.value;
      slider.classList.toggle("unset", unset);
      slider.setAttribute("aria-valuetext", unset ? slider.closest("fieldset").dataset.unset : `${box.value}%`);
    }
    if (total) {
      const sum = shares.reduce((sum, { box }) => sum + Number(box.value), 0);
      total.querySelector("output").value = sum;
      shares.at(-1).box.setCustomValidity(sum === 100 ? "" : total.dataset.problem);
    }
  }

  function choose(share) {
    share.chosen = true;
    // Two of three shares settle the third.
    const left = shares.filter(({ chosen }) => !chosen);
    if (left.length === 1) {
      const used = shares.reduce((sum, { chosen, box }) => sum + (chosen ? Number(box.value) : 0), 0);
      left[0].box.value = Math.max(0, 100 - used);
    }
    show();
  }

  for (const share of shares) {
    const { slider, box } = share;
    const set = (value) => {
      box.value = value;
      choose(share);
    };
    slider.addEventListener("input", () => set(slider.value));
    // A press where the hidden thumb rests, or on the track in iOS, fires no input event.
    slider.addEventListener("click", (event) => {
      if (box.value !== "") return;
      const thumb = 26;
      const { left, width } = slider.getBoundingClientRect();
      const position = (event.clientX - left - thumb / 2) / (width - thumb);
      set(Math.round(100 * Math.min(1, Math.max(0, position))));
    });
    box.addEventListener("input", () => choose(share));
  }
  show();
}
