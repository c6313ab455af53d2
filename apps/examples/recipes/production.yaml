# yaml-language-server: $schema=../../../packages/stream/recipe.schema.json
#
# A chat model's tokenizer, from the mix to the files that ship.
# `node apps/examples/dist/ship-a-tokenizer.js FOLDER` puts a small corpus and this recipe in FOLDER.
version: 1
settings:
  # Single digits, and combining marks stay in their words. llama.cpp has this pattern exactly.
  pattern: qwen35
  bosToken: <|begin|>
  eosToken: <|end|>
  padToken: <|pad|>
  specials: [<|turn|>]
  added: [<think>, </think>]
nodes:
  # A hash of each document's text sets it aside, so `eval` finds the same ones.
  - { id: english, op: source, paths: corpus/english.jsonl, holdout: 0.1 }
  - { id: others, op: source, paths: corpus/others.jsonl, holdout: 0.1 }
  - { id: chats, op: source, paths: corpus/chats.jsonl, holdout: 0.1 }
  - id: all
    op: mix
    inputs: [english, others, chats]
    shares: { english: 0.4, others: 0.5, chats: 0.1 }

  - id: tokenizer
    op: train
    inputs: all
    vocabSize: 4096 # The sample is small. A real corpus would take 131072.
    reserved: 256
    addBos: true
    chatTemplate: chat.jinja
    modelMaxLength: 32768
    output: out/hf

  - { id: gguf, op: export, inputs: tokenizer, to: gguf, output: out/vocab.gguf }
  - { id: small, op: export, inputs: tokenizer, to: hf, vocabSize: 2048, output: out/small }
  - id: held-out
    op: eval
    inputs: [tokenizer, small]
    on: [corpus/english.jsonl, corpus/others.jsonl, corpus/chats.jsonl]
    holdout: 0.1
    output: out/eval.json
    html: out/eval.html
