# Settings for a golangci-lint binary that has the plugin; .custom-gcl.yml builds one.
version: "2"

linters:
  default: none # leave this out to run your other linters as well
  enable:
    - finalizerlint
  settings:
    custom:
      finalizerlint:
        type: module
        description: Finds finalizer, deletion and requeue bugs in Kubernetes controllers.
        settings:
          enable: [] # only these rules; empty means all
          disable: [] # not these
          severity: warning # or error, to leave out the warnings
          strict: false
          require-coverage: false # report the sites that could not be judged
          first-party: [] # modules whose code is followed, besides the main one

# By default golangci-lint hides a second finding on a line, a fourth with the same text, and all after the fiftieth.
issues:
  uniq-by-line: false
  max-same-issues: 0
  max-issues-per-linter: 0
