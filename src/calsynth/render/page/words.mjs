// What the page says, in its language.

import { isImpossible, spelled } from "./dates.mjs";

export const clockText = (seconds) => {
  const [hours, minutes, rest] = [seconds / 3600, (seconds / 60) % 60, seconds % 60].map(Math.floor);
  const two = (number) => String(number).padStart(2, "0");
  return `${hours ? `${hours}:${two(minutes)}` : minutes}:${two(rest)}`;
};

// A function from a message's key and values to its text. A message with two forms has the singular first.
export function translator({ words, wordsLanguage }) {
  const plurals = new Intl.PluralRules(wordsLanguage);
  return (key, values = {}) => {
    const forms = [words[key]].flat();
    const form = plurals.select(values.n) === "one" ? forms[0] : forms.at(-1);
    return form.replace(/\{(\w+)\}/g, (_, name) => values[name]);
  };
}

export const hintsText = (say, n) => (n ? say("hints", { n }) : say("noHints"));

// `solvable` is undefined until the search for a solution has ended.
export function situation(say, { game, board, date, labels, data }, selected, solvable) {
  const values = { date: labels.join(" ") || spelled(date.day, data.language, { month: "short", day: "numeric" }) };
  if (game.won)
    return say("won", { ...values, time: clockText(game.result.seconds), hints: hintsText(say, game.result.hints) });
  if (selected && game.spot(selected).at && !game.spot(selected).cells) {
    const obstacles = game.obstacles(selected);
    const reasons = { date: "onDate", edge: "overEdge", piece: "onPiece" };
    return say(reasons[Object.keys(reasons).find((kind) => obstacles.includes(kind)) ?? "piece"]);
  }
  if (solvable === false) return say(isImpossible(board, date) ? "refused" : "unsolvable", values);
  if (game.placed.length) return say("toGo", { n: game.pieces.length - game.placed.length });
  return say(isImpossible(board, date) ? "impossible" : labels.length ? "start" : "startBare", values);
}

// Figures only: nothing in it depends on where the pieces lie.
export function shareText(say, state, link) {
  const { data, date, set, labels, game } = state;
  const day = date.day ? spelled(date.day, data.language, { dateStyle: "medium" }) : labels.join(" ");
  const n = date.day === state.today ? state.tally().streak : 0;
  const figures = [`⏱️ ${clockText(game.result.seconds)}`, `💡 ${hintsText(say, game.result.hints)}`];
  return [
    [data.title, ...(data.sets.length > 1 ? [set.name] : []), day].join(" · "),
    [...figures, ...(n > 1 ? [`🔥 ${say("inARow", { n })}`] : [])].join("  "),
    ...(link ? [`${link}#${state.address(true)}`] : []),
  ].join("\n");
}
