- id: finalizerlint
  name: finalizerlint
  description: Finds finalizer, deletion and requeue bugs in Kubernetes controllers.
  entry: finalizerlint -changed
  language: golang
  types: [go]
  require_serial: true
