# yaml-language-server: $schema=../../../packages/stream/recipe.schema.json
#
# Three languages and code, from four kinds of file, into tokenizers of two sizes.
# `node apps/examples/dist/mix-by-recipe.js FOLDER` puts a small corpus and this recipe in FOLDER.
version: 1
settings:
  eosToken: <|endoftext|>
nodes:
  - { id: english, op: source, paths: corpus/english.txt, documents: paragraphs }
  - { id: russian, op: source, paths: corpus/russian.jsonl.gz, where: meta.length >= 20 }
  - { id: chinese, op: source, paths: corpus/chinese.csv, field: body }
  - { id: code, op: source, paths: corpus/code/**/*.ts }

  - { id: no-imports, op: map, inputs: code, replace: '^import .*\n', flags: m }
  - { id: some-code, op: sample, inputs: no-imports, fraction: 0.5 }

  - { id: languages, op: mix, inputs: [english, russian, chinese], temperature: 3 }
  - id: all
    op: mix
    inputs: [languages, some-code]
    shares: { languages: 0.7, some-code: 0.3 }

  - { id: small, op: train, inputs: all, vocabSize: 1000, output: out/small }
  - { id: large, op: train, inputs: all, vocabSize: 4000, output: out/large }
