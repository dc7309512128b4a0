// Draws the calendar of the days played.

import { addDays, makeDay, numbersOn, spelled } from "./dates.mjs";
import { byId } from "./stage.mjs";

const made = (tag, properties) => Object.assign(document.createElement(tag), properties);

// Shows the month of the day `shown`. `choose` is called with the day that is pressed.
export function drawCalendar(say, state, shown, choose) {
  const { language, firstWeekday } = state.data;
  const { year, month } = numbersOn(shown);
  const first = makeDay(year, month, 1);
  const indent = (numbersOn(first).weekday - firstWeekday + 7) % 7;
  const marks = state.marks();
  const heads = [...Array(7).keys()].map((column) => {
    const textContent = spelled(addDays(first, column - indent), language, { weekday: "narrow" });
    return made("span", { textContent, ariaHidden: "true" });
  });
  const days = [...Array(31).keys()].map((number) => makeDay(year, month, number + 1)).filter(Boolean);
  const buttons = days.map((day, number) => {
    const button = made("button", {
      textContent: number + 1,
      className: marks.get(day) ?? "",
      onclick: () => choose(day),
    });
    const name = spelled(day, language, { dateStyle: "full" });
    button.setAttribute("aria-label", marks.has(day) ? `${name}: ${say(marks.get(day))}` : name);
    if (day === state.today) button.setAttribute("aria-current", "date");
    return button;
  });
  buttons[0].style.gridColumnStart = indent + 1;
  byId("days").replaceChildren(...heads, ...buttons);
  byId("month").textContent = spelled(first, language, { month: "long", year: "numeric" });
  byId("earlier").onclick = () => drawCalendar(say, state, addDays(first, -1), choose);
  byId("later").onclick = () => drawCalendar(say, state, addDays(days.at(-1), 1), choose);
  for (const [name, figure] of Object.entries(state.tally())) byId(`tally-${name}`).textContent = figure;
}
