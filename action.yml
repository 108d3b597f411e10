name: finalizerlint
description: Find finalizer, deletion and requeue bugs in Kubernetes controllers. Run actions/setup-go first.

inputs:
  working-directory:
    description: The folder of the Go module.
    default: .
  packages:
    description: Space-separated package patterns.
    default: ./...
  all-modules:
    description: Whether to lint every module in and below working-directory.
    default: "false"
  baseline:
    description: A baseline file, relative to working-directory. Only findings that are not in it fail the job.
    default: ""
  sarif:
    description: Also write the findings as SARIF to this file.
    default: ""
  args:
    description: More space-separated flags, such as -strict.
    default: ""

runs:
  using: composite
  steps:
    # Built with the job's own Go, so that it understands the project's Go version.
    - name: Build finalizerlint
      shell: bash
      env:
        GOTOOLCHAIN: auto
        GOWORK: "off"
        GOFLAGS: -buildvcs=false
      run: cd "$GITHUB_ACTION_PATH" && go build -o "$RUNNER_TEMP/finalizerlint" ./cmd/finalizerlint

    - name: Run finalizerlint
      shell: bash
      env:
        DIRECTORY: ${{ inputs.working-directory }}
        PACKAGES: ${{ inputs.packages }}
        ALL_MODULES: ${{ inputs.all-modules }}
        BASELINE: ${{ inputs.baseline }}
        SARIF: ${{ inputs.sarif }}
        ARGS: ${{ inputs.args }}
      run: |
        read -r -d '' -a words <<< "$ARGS $PACKAGES" || true
        lint() { "$RUNNER_TEMP/finalizerlint" -C "$DIRECTORY" -all-modules="$ALL_MODULES" -baseline="$BASELINE" "$@" "${words[@]}"; }
        if [ -n "$SARIF" ]; then
          lint -format=sarif > "$SARIF" || true # the next run gives the same status
          [ -s "$SARIF" ] || rm -f -- "$SARIF" # a usage error writes nothing
        fi
        lint -format=github
