- id: warplint
  name: warplint
  description: Finds costly memory accesses, spills and other performance issues in CUDA kernels.
  entry: warplint check --no-cures --no-notes
  language: system
  files: \.(cu|cuh|h|hh|hpp|hxx|inl|inc)$
  # Pass all files to one process, so that a finding in a header is reported once. warplint is multithreaded.
  require_serial: true
