// Replaces Sphinx's search. It ranks the passages of book/_ext/search_index.py, and
// takes `Stemmer` and `stopwords` from Sphinx's language_data.js.
"use strict";

const Search = (() => {
  const MOST_RESULTS = 40;
  const EXCERPT_WORDS = 40;
  // What each kind of match adds. A word's count in the text adds less than 1.
  const POINTS = { name: 20, partOfName: 6, heading: 3, page: 1.5, phrase: 2, trace: 0.1 };

  const GREEK = `alpha beta gamma delta epsilon zeta eta theta iota kappa lambda mu nu xi
    omicron pi rho sigma sigma tau upsilon phi chi psi omega`.split(/\s+/);
  const SHORT = { figure: "fig", figures: "fig", equation: "eq", equations: "eq" };
  const stems = new Map(Object.entries(SHORT));
  let passages = [];

  function stem(word) {
    if (!stems.has(word)) stems.set(word, new Stemmer().stemWord(word));
    return stems.get(word);
  }

  // The stems in some HTML. "γ" is "gamma", and "Figure 12" is "Fig. 12".
  function terms(html) {
    const text = html
      .replace(/<[^>]*>|&\w+;/g, " ")
      .normalize("NFKD")
      .toLowerCase()
      .replace(/\p{M}|['’]s\b/gu, "")
      .replace(/\bre-/g, "re")
      .replace(/iz(?=e|ing|ation)/g, "is")
      .replace(/\b(fig|table|eq)(?=\d)/g, "$1 ")
      .replace(/[α-ω]/g, (letter) => ` ${GREEK[letter.charCodeAt(0) - 0x3b1]} `);
    return (text.match(/\d+\.\d+|[\p{L}\p{N}_]+/gu) ?? []).map(stem);
  }

  const spaced = (words) => ` ${words.join(" ")} `;

  function withTerms(passage) {
    const [page, heading = page] = passage.title.map(terms);
    const text = terms(passage.text.join(" "));
    const all = [...new Set([...page, ...heading, ...text, ...terms(passage.code)])];
    return { ...passage, terms: { page, heading, text, all, names: passage.names.map(terms) } };
  }

  function parse(typed) {
    const all = terms(typed.replace(/[<>&]/g, " "));
    const common = stopwords.map(stem);
    const rare = all.filter((word) => !common.includes(word));
    return { all, needed: rare.length ? rare : all };
  }

  function score(passage, query) {
    const { page, heading, text, all, names } = passage.terms;
    const phrase = spaced(query.all);

    let points = 0;
    for (const word of query.needed) {
      // Part of a longer word will do, such as "correl" or half a name in the code.
      if (!all.some((other) => other === word || (word.length > 3 && other.includes(word))))
        return 0;
      const count = text.filter((other) => other === word).length;
      points += POINTS.trace + count / (count + 3);
      // An entry borrows its title from the section that it links to.
      if (names.length) continue;
      if (heading.includes(word)) points += POINTS.heading;
      if (page.includes(word)) points += POINTS.page;
    }
    points /= query.needed.length;
    if (query.all.length > 1 && spaced(text).includes(phrase)) points += POINTS.phrase;

    // An entry's first name is its own, and any others are mentioned in passing.
    const named = names.map((name, i) => {
      if (spaced(name) === phrase) return POINTS.name - Math.min(i, 1);
      return spaced(name).includes(phrase) ? POINTS.partOfName : 0;
    });
    return passage.weight * (points + Math.max(0, ...named));
  }

  function excerpt(passage, query) {
    const isSought = (word) => terms(word).some((term) => query.needed.includes(term));
    const merit = (paragraph) => {
      const found = terms(paragraph);
      const whole = spaced(found).includes(spaced(query.all));
      return whole + query.needed.filter((word) => found.includes(word)).length;
    };
    const best = passage.text.reduce((a, b) => (merit(b) > merit(a) ? b : a), passage.text[0]);
    // A formula has no plain space in it, so it is never cut.
    const words = (best ?? "").split(" ");
    const latest = Math.min(words.findIndex(isSought) - 10, words.length - EXCERPT_WORDS);
    const start = Math.max(0, latest);
    const end = start + EXCERPT_WORDS;
    const shown = words.slice(start, end).map((w) => (isSought(w) ? `<mark>${w}</mark>` : w));
    return `${start ? "… " : ""}${shown.join(" ")}${end < words.length ? " …" : ""}`;
  }

  function find(typed) {
    const query = parse(typed);
    if (!query.all.length) return [];
    const ranked = passages
      .map((passage) => ({ passage, points: score(passage, query) }))
      .filter(({ points }) => points > 0)
      .sort((a, b) => b.points - a.points);
    const bestByUrl = new Map();
    for (const { passage } of ranked)
      if (!bestByUrl.has(passage.url)) bestByUrl.set(passage.url, passage);
    return [...bestByUrl.values()];
  }

  function summary(count) {
    if (!count) return "Nothing in the book has all of these words.";
    if (count > MOST_RESULTS) return `The best ${MOST_RESULTS} of ${count} passages.`;
    return count === 1 ? "One passage." : `${count} passages.`;
  }

  function show() {
    const typed = new URLSearchParams(location.search).get("q")?.trim();
    if (!typed) return;
    document.querySelectorAll("input[name=q]").forEach((input) => (input.value = typed));
    const query = parse(typed);
    const found = find(typed);
    const items = found.slice(0, MOST_RESULTS).map(
      (passage) => `<li><a href="${encodeURI(passage.url)}">${passage.title.join(" › ")}</a>
        <p class="context">${excerpt(passage, query)}</p></li>`,
    );
    document.getElementById("search-results").innerHTML = `
      <p class="search-summary" role="status">${summary(found.length)}</p>
      <ul class="search">${items.join("")}</ul>`;
  }

  addEventListener("DOMContentLoaded", show);
  return { find, setIndex: (index) => (passages = index.map(withTerms)) };
})();
