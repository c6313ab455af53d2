import { declaration } from "../sample/declarations.ts";

/** Few enough to load in a moment, and most of the scripts in wide use. */
const LANGUAGES = `
  amh arb ben bul cat ces cmn_hans cmn_hant cym dan deu_1996 ell_monotonic eng est eus fin fra guj
  hau_NG heb hin hun hye ibo ind isl ita jav jpn kan kat kaz khk khm kor lit mal mar mya nep nld pan
  pes_1 pol por_BR quz ron_2006 rus som spa swe swh tam tel tgl tha tur ukr urd vie`
  .trim()
  .split(/\s+/);

/** The playground's sample corpus, by file name. */
export const SAMPLE: Record<string, string> = Object.fromEntries(
  LANGUAGES.map((language) => [`${language}.txt`, declaration(language)]),
);
