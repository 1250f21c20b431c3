- id: ari-check
  name: ari check
  description: Check that mappings still fit their schemas, and that every row is decided.
  language: python
  entry: ari check --format text
  args: ["."]
  # A change to a schema breaks mappings that the commit does not touch.
  pass_filenames: false
  always_run: true
