packages:
  - packages/*
  - apps/*

ignoredBuiltDependencies:
  - esbuild

onlyBuiltDependencies:
  - zstd-napi
