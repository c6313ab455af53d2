import { type ProjectReflection, ReflectionKind } from "typedoc";

/** A word in a long guide scores far below the same word as an option's name. */
const GUIDE_BOOST = 30;
/** Most guides use the common flags, and this is the one that explains them. */
const FIRST_GUIDE = "Training";

/** Keeps the guides among the first results of a search. A boost of 0 leaves a page out. */
export function rankForSearch(project: ProjectReflection): void {
  for (const page of project.getReflectionsByKind(ReflectionKind.Document)) {
    if (!page.isDocument()) continue;
    if (page.parent === project && !page.children)
      page.relevanceBoost = GUIDE_BOOST * (page.name === FIRST_GUIDE ? 2 : 1);
    else if (!page.name.endsWith(".md")) page.relevanceBoost = 0;
  }
  // An option is found where it is declared, and not again in each type that inherits it.
  for (const member of project.getReflectionsByKind(ReflectionKind.SomeMember)) {
    if (member.isDeclaration() && member.inheritedFrom?.reflection) member.relevanceBoost = 0;
  }
}
