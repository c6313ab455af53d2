import { html, type Markup } from "./markup.ts";

/** Colours that stay apart under colour blindness. A tokenizer has the same one in every chart. */
const COLOURS = ["#0072b2", "#e69f00", "#009e73", "#cc79a7", "#56b4e9", "#d55e00", "#8a8a8a"];

export const colourOf = (index: number): string => COLOURS[index % COLOURS.length];

export const STYLE: Markup = html`<style>
:root { color-scheme: light dark; --rule: #8884; }
body { font: 15px/1.5 system-ui, sans-serif; max-width: 62rem; margin: 2rem auto; padding: 0 1rem; overflow-wrap: anywhere; }
h2 { margin: 2.5rem 0 0; font-size: 1.25rem; }
h3 { margin: 1.2rem 0 .4rem; font-size: 1rem; }
.note { margin: .2rem 0 .8rem; opacity: .75; font-size: .9rem; font-weight: normal; }
.warning { padding: .3rem .7rem; border-left: 3px solid #d55e00; }
summary { margin-bottom: .5rem; cursor: pointer; }
th:first-child { text-align: left; }
thead { font-weight: bold; }
.scroll { overflow-x: auto; }
table { border-collapse: collapse; width: 100%; font-variant-numeric: tabular-nums; overflow-wrap: normal; }
th, td { padding: .35rem .6rem; border-bottom: 1px solid var(--rule); text-align: right; }
.name { text-align: left; }
.best { font-weight: bold; background: #009e7326; }
@media (max-width: 40rem) {
  .matrix thead { display: none; }
  .matrix, .matrix tbody, .matrix tr, .matrix th { display: block; overflow-wrap: anywhere; }
  .matrix td { display: flex; justify-content: space-between; gap: 1rem; border: 0; padding-block: .1rem; }
  .matrix td::before { content: attr(data-heading); text-align: left; font-weight: normal; }
}
.key { display: inline-block; width: .7em; height: .7em; margin-right: .4em; border-radius: 2px; }
.legend span { margin-right: 1.2rem; }
.bar { display: grid; grid-template-columns: minmax(0, 1fr) 3fr 3rem; gap: .6rem; align-items: center; }
.bar div { height: .9rem; border-radius: 2px; }
.grid { display: grid; grid-template-columns: repeat(auto-fit, minmax(min(18rem, 100%), 1fr)); gap: 0 1.5rem; }
svg { width: 100%; max-width: 36rem; font-size: 12px; }
svg text { fill: currentColor; }
svg line { stroke: var(--rule); }
code, .sample { font: 13px/1.7 ui-monospace, monospace; white-space: pre-wrap; }
code { display: inline-block; max-width: 100%; margin: 0 .3rem .3rem 0; padding: 0 .3rem; border-radius: 3px; background: #8882; unicode-bidi: isolate; }
.sample { margin: 0; }
.sample span:nth-child(4n) { background: #0072b240; }
.sample span:nth-child(4n+1) { background: #e69f0050; }
.sample span:nth-child(4n+2) { background: #009e7340; }
.sample span:nth-child(4n+3) { background: #cc79a750; }
.sample .several { text-decoration: underline dotted; }
</style>`;
