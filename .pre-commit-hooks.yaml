- id: finalizerlint
  name: finalizerlint
  description: Finds finalizer, deletion and requeue bugs in Kubernetes controllers.
  entry: finalizerlint
  language: golang
  types: [go]
  pass_filenames: false
  require_serial: true
