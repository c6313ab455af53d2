import { byId } from "./dom.ts";

const EXAMPLES: Record<string, string> = {
  Languages: [
    "All human beings are born free and equal in dignity and rights.",
    "Все люди рождаются свободными и равными.",
    "人人生而自由，在尊严和权利上一律平等。",
    "يولد جميع الناس أحرارًا متساوين في الكرامة والحقوق.",
    "सभी मनुष्यों को जन्मजात स्वतन्त्रता प्राप्त है।",
  ].join("\n"),
  "Rare words": [
    "Everyone has the right to education.",
    "Every wombat has the right to marmalade.",
    "freedom Freedom FREEDOM freeeedom",
    "How many r's are in strawberry? 3, not 2,718.",
  ].join("\n"),
  Code: 'function greet(person) {\n\tif (!person.name) return;\n\tconsole.log("Hello, " + person.name);\n}',
  Emoji: "A character that was never seen still has its bytes:\n🦦 🌍 👩🏽‍🚀 🇧🇷 ∞ ½",
};

/** Adds a button for each example, and starts the text box off with the first. */
export function offerExamples(text: HTMLTextAreaElement, onChange: () => void): void {
  for (const [name, example] of Object.entries(EXAMPLES)) {
    const button = Object.assign(document.createElement("button"), { textContent: name });
    button.addEventListener("click", () => {
      text.value = example;
      onChange();
    });
    byId("examples").append(button);
    text.value ||= example;
  }
}
