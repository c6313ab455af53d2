packages:
  - packages/*
  - apps/*

ignoredBuiltDependencies:
  - esbuild
  - msgpackr-extract

onlyBuiltDependencies:
  - zstd-napi
