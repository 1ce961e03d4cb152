// Ties each slider to its number box. Only the box is submitted, and it is empty until set.

export function connectSliders(form) {
  const shares = [...form.querySelectorAll(".share")].map((share) => ({
    slider: share.querySelector("[type=range]"),
    box: share.querySelector("[type=number]"),
  }));
  let chosen = shares.filter(({ box }) => box.value !== ""); // The latest comes first.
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
      total.classList.toggle("over", sum > 100);
      shares.at(-1).box.setCustomValidity(sum === 100 ? "" : total.dataset.problem);
    }
  }

  // Two of three shares settle the third. A finger cannot hit an exact sum, so a slider also stops
  // at what is left, and takes from the share that was set longest ago. Typing alters no choice.
  function choose(share, sliding) {
    chosen = [share, ...chosen.filter((other) => other !== share)];
    if (chosen.length === 2 || (chosen.length === 3 && sliding)) {
      const left = Math.max(0, 100 - chosen[1].box.value);
      if (sliding) share.box.value = Math.min(share.box.value, left);
      const third = shares.find((other) => other !== share && other !== chosen[1]);
      third.box.value = Math.max(0, left - share.box.value);
    }
    show();
  }

  for (const share of shares) {
    const { slider, box } = share;
    const set = (value) => {
      box.value = value;
      choose(share, true);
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
    box.addEventListener("input", () => choose(share, false));
  }
  form.classList.add("sliding");
  show();
}
