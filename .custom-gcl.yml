# "golangci-lint custom" reads this file and builds ./custom-gcl with the plugin linked in.
version: v2.15.0
plugins:
  - module: github.com/finalizerlint/finalizerlint
    import: github.com/finalizerlint/finalizerlint/plugin
    path: . # the checkout of finalizerlint
