module github.com/finalizerlint/finalizerlint/tools

go 1.26.0
