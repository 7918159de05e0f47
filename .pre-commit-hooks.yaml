- id: sparkgauge
  name: sparkgauge check
  description: Size every Spark job in the repository, and fail on errors.
  entry: sparkgauge check
  args: [.]
  language: python
  # A job's pod templates and the policy are other files, so the whole folder is checked.
  pass_filenames: false
  files: \.(ya?ml|json|sh|bash|conf|properties|j2|jinja2?|tpl|toml)$
- id: sparkgauge-fix
  name: sparkgauge fix
  description: Apply the mechanical fixes to Spark jobs.
  entry: sparkgauge fix
  args: [.]
  language: python
  pass_filenames: false
  files: \.(ya?ml|json|sh|bash|conf|properties|j2|jinja2?|tpl|toml)$
